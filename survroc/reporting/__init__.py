"""The report: public results, put into words and onto one page. It computes nothing itself."""
