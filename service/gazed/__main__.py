from gazed.cli import main

main()
