name: Windows

on: [push, pull_request]

jobs:
  test-and-build:
    runs-on: windows-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python build_spec/bootstrap.py setup test build
      - run: python build_spec/bootstrap.py test
      - run: .venv\Scripts\pyinstaller --noconfirm build_spec\exchange-operator.spec
      - run: dist\exchange-operator\exchange-operator.exe demo --headless
      - uses: actions/upload-artifact@v4
        with:
          name: exchange-operator-windows
          path: dist/exchange-operator
