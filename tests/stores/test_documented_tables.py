"""The tables that the manual tells an administrator to create."""

import re

from harness.fleet import on_stores
from harness.places import REPO


@on_stores(["sqlite", "postgres", "mysql", "oracle_mysql"])
def test_leases_and_segments_work_on_the_tables_in_the_manual(fleet):
    server = fleet.server
    [block] = re.findall(r"^```sql\n(.*?)^```", (REPO / "docs" / "stores.md").read_text(), re.M | re.S)
    leases, mysql_leases, segments = re.findall(r"CREATE TABLE .*?;", block, re.S)
    [mysql_options] = re.findall(r"add (ENGINE.*)\.", block)
    server.wipe()
    server.sql(
        mysql_leases + segments.replace(";", f" {mysql_options};") if server.family == "mysql" else leases + segments
    )

    fleet.init()
    fleet.create_tag(start=7)
    assert len(fleet.lease().take(5)) == 5
    assert fleet.segments().take(2).tolist() == [7, 8]
