from operator_app.cli import main

main()
