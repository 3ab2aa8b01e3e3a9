from curvebench.cli import main

main()
