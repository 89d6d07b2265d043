version: "2"
linters:
  default: standard
  enable:
    - errorlint
    - lll
    - misspell
    - revive
    - unconvert
  settings:
    lll:
      line-length: 125
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: context-as-argument
        - name: error-strings
        - name: receiver-naming
        - name: unused-parameter
formatters:
  enable:
    - gofmt
