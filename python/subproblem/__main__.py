from ._native import main

if __name__ == "__main__":
    main()
