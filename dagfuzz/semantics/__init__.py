"""What each operation computes, and the IR interpreter that runs a program by it."""
