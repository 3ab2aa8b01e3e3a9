import signal

# A background job ignores SIGINT, and so would every command that a test means to interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)
