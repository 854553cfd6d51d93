"""Risk groups and their survival."""

from survroc.analyses.groups.result import RiskGroups, risk_groups

__all__ = ["RiskGroups", "risk_groups"]
