"""Reports as single HTML files that work offline."""

from codewords.reports.html.candidates import discovery_data, write_discovery_page
from codewords.reports.html.detections import detection_page
from codewords.reports.html.page import read_page

__all__ = ["detection_page", "discovery_data", "read_page", "write_discovery_page"]
