from goeswith.cli.main import main

main()
