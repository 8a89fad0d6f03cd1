module example.com/jvmsa

go 1.26
