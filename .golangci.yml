version: "2"

run:
  build-tags: [soak, bench]

linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, gocritic, misspell, nilerr, revive, unconvert, unparam, usetesting]
  settings:
    misspell:
      ignore-rules: [analyse]
    depguard:
      rules:
        # Imports point one way: each layer is denied the ones above it.
        debugger:
          list-mode: lax
          files: ["**/sa/debugger/*.go", "**/sa/internal/arch/**", "!$test"]
          deny: [{pkg: example.com/jvmsa/, desc: it is not below this layer}]
          allow:
            - example.com/jvmsa/sa/internal/arch
            - example.com/jvmsa/sa/internal/host
            - example.com/jvmsa/sa/internal/unpack
        types:
          list-mode: lax
          files: ["**/sa/types/*.go", "!$test"]
          deny: [{pkg: example.com/jvmsa/, desc: it is not below this layer}]
          allow:
            - example.com/jvmsa/sa/internal/host
            - example.com/jvmsa/sa/debugger
        stream:
          list-mode: lax
          files: ["**/sa/internal/stream/*.go", "!$test"]
          deny: [{pkg: example.com/jvmsa/, desc: it is not below this layer}]
          allow:
            - example.com/jvmsa/sa/internal/host
            - example.com/jvmsa/sa/debugger
            - example.com/jvmsa/sa/types
        oops:
          list-mode: lax
          files: ["**/sa/internal/oops/*.go", "!$test"]
          deny: [{pkg: example.com/jvmsa/, desc: it is not below this layer}]
          allow:
            - example.com/jvmsa/sa/internal/host
            - example.com/jvmsa/sa/debugger
            - example.com/jvmsa/sa/types
            - example.com/jvmsa/sa/internal/stream
            - example.com/jvmsa/sa/internal/arch
        code:
          list-mode: lax
          files: ["**/sa/internal/code/*.go", "**/sa/internal/heap/*.go", "**/sa/internal/bytecode/*.go", "**/sa/internal/inspect/*.go", "!$test"]
          deny: [{pkg: example.com/jvmsa/, desc: it is not below this layer}]
          allow:
            - example.com/jvmsa/sa/internal/host
            - example.com/jvmsa/sa/debugger
            - example.com/jvmsa/sa/types
            - example.com/jvmsa/sa/internal/stream
            - example.com/jvmsa/sa/internal/arch
            - example.com/jvmsa/sa/internal/oops
        frames:
          list-mode: lax
          files: ["**/sa/internal/frames/*.go", "!$test"]
          deny: [{pkg: example.com/jvmsa/, desc: it is not below this layer}]
          allow:
            - example.com/jvmsa/sa/internal/host
            - example.com/jvmsa/sa/debugger
            - example.com/jvmsa/sa/types
            - example.com/jvmsa/sa/internal/stream
            - example.com/jvmsa/sa/internal/arch
            - example.com/jvmsa/sa/internal/oops
            - example.com/jvmsa/sa/internal/code
            - example.com/jvmsa/sa/internal/heap
            - example.com/jvmsa/sa/internal/bytecode
            - example.com/jvmsa/sa/internal/inspect
        model:
          list-mode: lax
          files: ["**/sa/internal/model/*.go", "!$test"]
          deny: [{pkg: example.com/jvmsa/, desc: it is not below this layer}]
          allow:
            - example.com/jvmsa/sa/internal/host
            - example.com/jvmsa/sa/debugger
            - example.com/jvmsa/sa/types
            - example.com/jvmsa/sa/internal/stream
            - example.com/jvmsa/sa/internal/arch
            - example.com/jvmsa/sa/internal/oops
            - example.com/jvmsa/sa/internal/code
            - example.com/jvmsa/sa/internal/heap
            - example.com/jvmsa/sa/internal/bytecode
            - example.com/jvmsa/sa/internal/inspect
            - example.com/jvmsa/sa/internal/frames
        runtime:
          list-mode: lax
          files: ["**/sa/runtime/*.go", "!$test"]
          deny: [{pkg: example.com/jvmsa/, desc: it is not below this layer}]
          allow:
            - example.com/jvmsa/sa/internal/host
            - example.com/jvmsa/sa/debugger
            - example.com/jvmsa/sa/types
            - example.com/jvmsa/sa/internal/stream
            - example.com/jvmsa/sa/internal/arch
            - example.com/jvmsa/sa/internal/oops
            - example.com/jvmsa/sa/internal/code
            - example.com/jvmsa/sa/internal/heap
            - example.com/jvmsa/sa/internal/bytecode
            - example.com/jvmsa/sa/internal/inspect
            - example.com/jvmsa/sa/internal/frames
            - example.com/jvmsa/sa/internal/model
        roots:
          list-mode: lax
          files: ["**/sa/internal/roots/*.go", "!$test"]
          deny: [{pkg: example.com/jvmsa/, desc: it is not below this layer}]
          allow:
            - example.com/jvmsa/sa/internal/host
            - example.com/jvmsa/sa/debugger
            - example.com/jvmsa/sa/types
            - example.com/jvmsa/sa/internal/stream
            - example.com/jvmsa/sa/internal/arch
            - example.com/jvmsa/sa/internal/oops
            - example.com/jvmsa/sa/internal/code
            - example.com/jvmsa/sa/internal/heap
            - example.com/jvmsa/sa/internal/bytecode
            - example.com/jvmsa/sa/internal/inspect
            - example.com/jvmsa/sa/internal/frames
            - example.com/jvmsa/sa/internal/model
            - example.com/jvmsa/sa/runtime
        graph:
          list-mode: lax
          files: ["**/sa/internal/graph/*.go", "**/sa/internal/hprof/*.go", "**/sa/internal/footprint/*.go",
            "**/sa/internal/query/*.go", "**/sa/internal/waste/*.go", "!$test"]
          deny: [{pkg: example.com/jvmsa/, desc: it is not below this layer}]
          allow:
            - example.com/jvmsa/sa/internal/host
            - example.com/jvmsa/sa/debugger
            - example.com/jvmsa/sa/types
            - example.com/jvmsa/sa/internal/stream
            - example.com/jvmsa/sa/internal/arch
            - example.com/jvmsa/sa/internal/oops
            - example.com/jvmsa/sa/internal/code
            - example.com/jvmsa/sa/internal/heap
            - example.com/jvmsa/sa/internal/bytecode
            - example.com/jvmsa/sa/internal/inspect
            - example.com/jvmsa/sa/internal/frames
            - example.com/jvmsa/sa/internal/model
            - example.com/jvmsa/sa/runtime
            - example.com/jvmsa/sa/internal/roots
            - example.com/jvmsa/sa/internal/graph
        leak:
          list-mode: lax
          files: ["**/sa/internal/leak/*.go", "!$test"]
          deny: [{pkg: example.com/jvmsa/, desc: suspects are judged from plain places}]
          allow:
            - example.com/jvmsa/sa/internal/oops
            - example.com/jvmsa/sa/internal/graph
        look:
          list-mode: lax
          files: ["**/sa/internal/look/*.go", "**/sa/internal/rules/*.go", "**/sa/internal/text/*.go", "!$test"]
          deny: [{pkg: example.com/jvmsa/, desc: looks are plain values and rules read no target}]
          allow:
            - example.com/jvmsa/sa/internal/host
            - example.com/jvmsa/sa/debugger
            - example.com/jvmsa/sa/runtime
            - example.com/jvmsa/sa/internal/look
        jdwp:
          list-mode: lax
          files: ["**/sa/internal/jdwp/*.go", "!$test"]
          deny: [{pkg: example.com/jvmsa/, desc: the protocol knows no JVM}]
          allow: [example.com/jvmsa/sa/internal/host]
        sampling:
          list-mode: lax
          files: ["**/sa/internal/sampling/*.go", "**/sa/internal/debuggee/*.go", "!$test"]
          deny: [{pkg: example.com/jvmsa/sa$, desc: it is not below this layer}]
        library:
          files: ["**/sa/**", "!**/cmd/sa/**", "!$test"]
          deny: [{pkg: example.com/jvmsa/internal, desc: the library does not know the program}]
        report:
          files: ["**/internal/report/**"]
          deny: [{pkg: example.com/jvmsa/internal/command, desc: it is not below this layer}]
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
