"""`python -m varsel_teach` is `varsel`."""

from varsel_teach.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
