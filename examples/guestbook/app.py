"""The guestbook's Python server: it stores notes, lists them, and serves the page."""

import os
from pathlib import Path
from typing import Annotated

from fastapi import Body, FastAPI
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, StringConstraints
from snowmint import IdGenerator
from snowmint.pydantic import SnowflakeId
from snowmint.sqlalchemy import SnowflakeType
from sqlalchemy import Column, MetaData, Table, Text, create_engine, make_url

HERE = Path(__file__).parent
PAGE_SIZE = 100

# Every gunicorn worker has this same worker ID, and so does the Node cluster. On one host they share a sequence.
ids = IdGenerator("standard", {"worker": os.environ["WORKER_ID"]})

database = create_engine(make_url(os.environ["DATABASE_URL"]).set(drivername="postgresql+psycopg"))
notes = Table(
    "notes",
    MetaData(),
    Column("id", SnowflakeType, primary_key=True, default=ids.next),
    Column("text", Text),
    Column("server", Text),
)

# PostgreSQL can't store a NUL in text.
NoteText = Annotated[str, StringConstraints(min_length=1, max_length=280, pattern=r"^[^\x00]*$")]


class Note(BaseModel):
    id: SnowflakeId  # An int here, and text in JSON, where a browser would round a number.
    text: str
    server: str


app = FastAPI(title="Guestbook")


@app.post("/notes", status_code=201)
def add_notes(texts: Annotated[list[NoteText], Body(min_length=1, max_length=1000)]) -> list[SnowflakeId]:
    rows = [{"text": text, "server": f"Python {os.getpid()}"} for text in texts]
    with database.begin() as connection:
        return list(connection.scalars(notes.insert().returning(notes.c.id, sort_by_parameter_order=True), rows))


@app.get("/notes")
def list_notes(low: SnowflakeId = 0, high: SnowflakeId | None = None) -> list[Note]:
    """The newest notes with `low <= id < high`. IDs sort by time, so the primary key is the only index needed."""
    query = notes.select().where(notes.c.id >= low).order_by(notes.c.id.desc()).limit(PAGE_SIZE)
    if high is not None:
        query = query.where(notes.c.id < high)
    with database.connect() as connection:
        return [Note(**row) for row in connection.execute(query).mappings()]


app.mount("/snowmint-wasm", StaticFiles(directory=HERE / "node_modules/snowmint-wasm/dist"))
app.mount("/", StaticFiles(directory=HERE / "page", html=True))
