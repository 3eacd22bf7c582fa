"""The UUIDs that RFC 9562 names."""

from uuid import NAMESPACE_DNS, NAMESPACE_OID, NAMESPACE_URL, NAMESPACE_X500, UUID

__all__ = ["MAX_UUID", "NAMESPACE_DNS", "NAMESPACE_OID", "NAMESPACE_URL", "NAMESPACE_X500", "NIL_UUID"]

NIL_UUID = UUID(int=0)
"""The UUID with no bit set."""

MAX_UUID = UUID(int=2**128 - 1)
"""The UUID with every bit set."""
