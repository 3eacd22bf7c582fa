"""The guestbook's Python server: it stores notes, lists them, and serves the page."""

import os
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

from fastapi import Body, FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, PlainTextResponse
from fastapi.staticfiles import StaticFiles
from pydantic import AwareDatetime, BaseModel, ConfigDict, StringConstraints, computed_field
from snowmint import IdCodec, IdGenerator, Layout, Lease
from snowmint.pydantic import PublicId
from snowmint.sqlalchemy import SnowflakeType
from sqlalchemy import Column, MetaData, Table, Text, create_engine, make_url

PAGE = Path(__file__).parent / "page/index.html"
PAGE_SIZE = 100
EARLIEST, LATEST = datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)
DATABASE_URL = os.environ["DATABASE_URL"]

layout = Layout("standard")
# Each process leases a worker of its own from the database, so any number of containers can have the same settings.
ids = IdGenerator(layout, {"worker": Lease(DATABASE_URL, namespace="guestbook")})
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
    model_config = ConfigDict(from_attributes=True)

    id: LinkOut
    text: str
    server: str

    @computed_field
    def created(self) -> datetime:
        return layout.decode(self.id).time


class Page(BaseModel):
    """`older` and `newer` are the `before` of the pages on each side. The newest page needs none."""

    notes: list[Note]
    older: LinkOut | None = None
    newer: LinkOut | None = None


app = FastAPI(title="Guestbook")


def refusal(request: Request, reason: str, status: int) -> Response:
    # A person who has followed a bad link gets the page, which asks for the note and then shows the reason.
    return FileResponse(PAGE, status) if request.url.path == "/" else PlainTextResponse(reason, status)


@app.exception_handler(RequestValidationError)
def refuse(request: Request, error: RequestValidationError) -> Response:
    bad_notes = "Send a JSON array, in UTF-8, of 1 to 1,000 notes, each of 1 to 280 characters and not blank."
    return refusal(request, bad_notes if request.method == "POST" else "This link is not valid.", 400)


@app.exception_handler(HTTPException)
def explain(request: Request, error: HTTPException) -> Response:
    return refusal(request, error.detail, error.status_code)


@app.post("/notes", status_code=201)
def add_notes(texts: Annotated[list[NoteText], Body(min_length=1, max_length=1000)]) -> list[LinkOut]:
    rows = [{"text": text, "server": f"Python {os.getpid()}"} for text in texts]
    with database.begin() as connection:
        return list(connection.scalars(notes.insert().returning(notes.c.id, sort_by_parameter_order=True), rows))


@app.get("/notes")
def list_notes(start: AwareDatetime = EARLIEST, end: AwareDatetime = LATEST, before: LinkIn | None = None) -> Page:
    """The newest notes with `start <= created < end`."""
    if start >= end:
        raise HTTPException(400, "Choose a first day that is not after the last.")
    # IDs sort by time, so the primary key is the only index needed.
    low, high = layout.bounds(start, end)
    chosen = notes.select().where(notes.c.id >= low, notes.c.id < high)
    newer = None
    with database.connect() as connection:
        if before is not None:
            newer = connection.scalar(chosen.where(notes.c.id >= before).order_by("id").offset(PAGE_SIZE).limit(1))
            chosen = chosen.where(notes.c.id < before)
        # One row more than a page tells whether there is another page.
        rows = connection.execute(chosen.order_by(notes.c.id.desc()).limit(PAGE_SIZE + 1)).all()
    shown = [Note.model_validate(row) for row in rows[:PAGE_SIZE]]
    return Page(notes=shown, older=shown[-1].id if len(rows) > PAGE_SIZE else None, newer=newer)


@app.get("/notes/{id}")
def read_note(id: LinkIn) -> Note:
    with database.connect() as connection:
        row = connection.execute(notes.select().where(notes.c.id == id)).first()
    if row is None:
        raise HTTPException(404, "There is no such note.")
    return Note.model_validate(row)


@app.get("/", include_in_schema=False)
def home(note: LinkIn | None = None) -> FileResponse:
    if note is not None:
        read_note(note)  # A dead link gets its 404 here.
    return FileResponse(PAGE)


app.mount("/page", StaticFiles(directory=PAGE.parent))
