"""The guestbook's Python server: it stores notes, lists them, and serves the page."""

import os
from pathlib import Path
from typing import Annotated

from fastapi import Body, FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, PlainTextResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, StringConstraints
from snowmint import IdCodec, IdGenerator, Lease
from snowmint.pydantic import PublicId, SnowflakeId
from snowmint.sqlalchemy import SnowflakeType
from sqlalchemy import Column, MetaData, Table, Text, create_engine, make_url

HERE = Path(__file__).parent
PAGE_SIZE = 100
DATABASE_URL = os.environ["DATABASE_URL"]

# Each process leases a worker of its own from the database, so any number of containers can have the same settings.
ids = IdGenerator("standard", {"worker": Lease(DATABASE_URL, namespace="guestbook")})
links = IdCodec("note", os.environ["SNOWMINT_KEY"])

# The ping replaces a connection that a restart of PostgreSQL has broken.
database = create_engine(make_url(DATABASE_URL).set(drivername="postgresql+psycopg"), pool_pre_ping=True)
notes = Table(
    "notes",
    MetaData(),
    Column("id", SnowflakeType, primary_key=True, default=ids.next),
    Column("text", Text),
    Column("server", Text),
)

# Both are the table's key in Python and "note_…" outside. A request may not send the key itself.
LinkIn = Annotated[int, PublicId(links)]
LinkOut = Annotated[int, PublicId(links, from_key=True)]
# A note is more than white space, and has no NUL, which PostgreSQL can't store.
NoteText = Annotated[str, StringConstraints(max_length=280, pattern=r"^\s*[^\s\x00][^\x00]*$")]


class Note(BaseModel):
    id: SnowflakeId  # An int here, and text in JSON, where a browser would round a number.
    link: LinkOut
    text: str
    server: str


class Page(BaseModel):
    """`older` and `newer` are the `before` of the pages on each side. The newest page needs none."""

    notes: list[Note]
    older: LinkOut | None = None
    newer: LinkOut | None = None


app = FastAPI(title="Guestbook")


# A person may have followed a bad link here, so a refusal is a sentence.
@app.exception_handler(RequestValidationError)
def refuse(request: Request, error: RequestValidationError) -> PlainTextResponse:
    bad_notes = "Send a JSON array of 1 to 1,000 notes, each of 1 to 280 characters and not blank."
    return PlainTextResponse(bad_notes if request.method == "POST" else "This link is not valid.", 400)


@app.exception_handler(HTTPException)
def explain(request: Request, error: HTTPException) -> PlainTextResponse:
    return PlainTextResponse(error.detail, error.status_code)


@app.post("/notes", status_code=201)
def add_notes(texts: Annotated[list[NoteText], Body(min_length=1, max_length=1000)]) -> list[LinkOut]:
    rows = [{"text": text, "server": f"Python {os.getpid()}"} for text in texts]
    with database.begin() as connection:
        return list(connection.scalars(notes.insert().returning(notes.c.id, sort_by_parameter_order=True), rows))


@app.get("/notes")
def list_notes(low: SnowflakeId = 0, high: SnowflakeId = 2**63, before: LinkIn | None = None) -> Page:
    """The newest notes with `low <= id < high`. IDs sort by time, so the primary key is the only index needed."""
    chosen = notes.select().where(notes.c.id >= low, notes.c.id < high)
    newer = None
    with database.connect() as connection:
        if before is not None:
            newer = connection.scalar(chosen.where(notes.c.id >= before).order_by("id").offset(PAGE_SIZE).limit(1))
            chosen = chosen.where(notes.c.id < before)
        # One row more than a page tells whether there is another page.
        rows = connection.execute(chosen.order_by(notes.c.id.desc()).limit(PAGE_SIZE + 1)).all()
    shown = [Note(link=row.id, **row._asdict()) for row in rows[:PAGE_SIZE]]
    return Page(notes=shown, older=shown[-1].id if len(rows) > PAGE_SIZE else None, newer=newer)


@app.get("/notes/{id}")
def read_note(id: LinkIn) -> Note:
    with database.connect() as connection:
        row = connection.execute(notes.select().where(notes.c.id == id)).first()
    if row is None:
        raise HTTPException(404, "There is no such note.")
    return Note(link=row.id, **row._asdict())


@app.get("/", include_in_schema=False)
def home(note: LinkIn | None = None) -> FileResponse:
    if note is not None:
        read_note(note)  # A dead link gets its 404 here.
    return FileResponse(HERE / "page/index.html")


app.mount("/snowmint-wasm", StaticFiles(directory=HERE / "node_modules/snowmint-wasm/dist"))
app.mount("/page", StaticFiles(directory=HERE / "page"))
