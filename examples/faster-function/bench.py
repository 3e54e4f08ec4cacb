"""Prints the processor time that repeated_ids takes on 3,000 ids."""

import time

from orders import repeated_ids

ids = [n % 2500 for n in range(3000)]
started = time.process_time()
repeated_ids(ids)
print(f"{(time.process_time() - started) * 1000:.3f} ms")
