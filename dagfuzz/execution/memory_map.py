"""Where the mailbox is: just below shared memory."""

from dagfuzz.semantics.scenario import SHARED_ADDRESS

MAILBOX_SIZE = 0x10000
MAILBOX_ADDRESS = SHARED_ADDRESS - MAILBOX_SIZE
