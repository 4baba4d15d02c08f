from mohalla.cli import main

main()
