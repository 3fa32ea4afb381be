from lexaccess.cli import main

main(prog_name="lexaccess")
