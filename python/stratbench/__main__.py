from stratbench.cli import main

main()
