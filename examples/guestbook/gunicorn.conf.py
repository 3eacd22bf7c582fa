bind = "127.0.0.1:8000"
workers = 4
worker_class = "uvicorn_worker.UvicornWorker"
# The generator is made once and then forked, which is how most Snowflake libraries come to repeat IDs.
preload_app = True
