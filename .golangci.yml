version: "2"

run:
  build-tags: [soak]

linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, gocritic, misspell, nilerr, revive, unconvert, unparam, usetesting]
  settings:
    misspell:
      ignore-rules: [analyse]
    depguard:
      rules:
        sa-and-vm-are-apart:
          files: ["**/sa/**", "!$test"]
          deny: [{pkg: example.com/jvmsa/vm, desc: only the exported type database joins sa and vm}]
        vm-and-sa-are-apart:
          files: ["**/vm/internal/**", "**/vm/*.go", "!$test"]
          deny: [{pkg: example.com/jvmsa/sa, desc: only the exported type database joins sa and vm}]
  exclusions:
    presets: [comments, std-error-handling]

formatters:
  enable: [gofmt]
