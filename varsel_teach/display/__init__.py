"""French tables, traces and figures."""
