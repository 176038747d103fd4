"""Which items are contested, and which changed between runs?"""

from reliability.dashboard import shell
from reliability.dashboard.kinds import pages_of

analysis = shell.begin("Items")
pages_of(analysis.kind).items_page(analysis)
