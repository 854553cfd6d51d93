"""Many markers, each judged on its own."""
