"""Unique IDs that stay unique.

>>> from snowmint import IdGenerator
>>> ids = IdGenerator("standard", {"worker": 1})
>>> ids.layout.decode(ids.next()).fields["worker"]
1
"""

from ._errors import SnowmintError
from ._snowmint import Decoded, IdGenerator, Layout, __version__, format_id, parse_id

__all__ = ["Decoded", "IdGenerator", "Layout", "SnowmintError", "__version__", "format_id", "parse_id"]
