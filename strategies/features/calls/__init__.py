"""Features for calls, conventions, intrinsics and inline asm."""
