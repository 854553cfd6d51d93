"""Risk groups and their survival."""

from survroc.analyses.groups.analysis import risk_groups
from survroc.analyses.groups.patients import describe_patients
from survroc.analyses.groups.result import RiskGroups

__all__ = ["RiskGroups", "describe_patients", "risk_groups"]
