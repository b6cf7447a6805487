"""The process that holds the bundled LLVM. It imports little, to start and fork quickly."""
