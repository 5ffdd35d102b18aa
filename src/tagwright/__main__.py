from tagwright.cli.app import main

main()
