from leaklint.frontends.cli import main

if __name__ == "__main__":
    main(prog_name="leaklint")
