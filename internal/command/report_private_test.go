package command

import "testing"

func TestWhatLooksLikeASecretIsMasked(t *testing.T) {
	for text, want := range map[string]string{
		"Main --db-password hunter2 --port 80":        "Main --db-password *** --port 80",
		"jdbc:x://h/db?user=a&password=b&ssl=true":    "jdbc:x://h/db?user=a&password=***&ssl=true",
		"amqp://guest:gu@est@broker:5672/v":           "amqp://guest:***@broker:5672/v",
		"aws.secretKey=abc API_KEY=d keyboard=qwerty": "aws.secretKey=*** API_KEY=*** keyboard=qwerty",
		"http://host:8080/passes":                     "http://host:8080/passes",
	} {
		if got := masked(text); got != want {
			t.Errorf("%s is shown as %s", text, got)
		}
	}
}

func TestTheMainOfACommand(t *testing.T) {
	for _, c := range []struct{ command, classPath, want string }{
		{"My App/bank.jar --fast", "My App/bank.jar", "My App/bank.jar"},
		{"My App/bank.jar --fast", "", "My App/bank.jar"},
		{"shop.Main lib/plugin.jar", "", "shop.Main"},
		{"Main lib/plugin.jar", "classes", "Main"},
	} {
		if got := mainOf(c.command, c.classPath); got != c.want {
			t.Errorf("the main of %q is %q", c.command, got)
		}
	}
}
