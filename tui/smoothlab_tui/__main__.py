from smoothlab_tui.cli import main

main()
