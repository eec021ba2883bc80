name: Windows

on: [push, pull_request]

jobs:
  test-and-build:
    runs-on: windows-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: choco install nsis --yes --no-progress
      - run: python build_spec/bootstrap.py setup test build
      - run: python build_spec/bootstrap.py test
      - run: .venv\Scripts\pyinstaller --noconfirm build_spec\exchange-operator.spec
      - run: .venv\Scripts\python build_spec\installer.py dist\exchange-operator
      - run: Start-Process dist\exchange-operator-setup.exe '/S /D=C:\Мои программы\Оператор обмена' -Wait
      - run: "& 'C:\\Мои программы\\Оператор обмена\\exchange-operator.exe' demo --headless"
      - uses: actions/upload-artifact@v4
        with:
          name: exchange-operator-setup
          path: dist/exchange-operator-setup.exe
