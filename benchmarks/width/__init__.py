"""The rows of bench_width.py, with their logs, peers and floors."""
