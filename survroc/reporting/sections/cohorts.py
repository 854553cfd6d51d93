"""Who the patients are."""

from survroc.analyses.groups.patients import describe_patients
from survroc.arrays import COMPETING, EVENT
from survroc.messages import counted
from survroc.reporting.patients import Patients
from survroc.reporting.references import Reference
from survroc.reporting.section import Section
from survroc.reporting.wording import joined


def cohorts_section(patients: Patients) -> Section:
    """Describe each cohort: its size, events, follow-up, score and covariates."""
    section = Section("Patients")
    table = describe_patients(
        patients.time, patients.status, patients.table, by=patients.by, **patients.outcome
    )
    shown = table.rename(columns={"characteristic": "Characteristic", "level": "Level"})
    shown["Characteristic"] = shown["Characteristic"].mask(table["characteristic"].duplicated(), "")
    section.table("Patients", "The patients who have a time, an outcome and a score.", table, shown)

    counts = [counted(int((patients.status == EVENT).sum()), "event")]
    if patients.has_competing:
        counts.append(counted(int((patients.status == COMPETING).sum()), "competing event"))
    section.findings.append(
        f"The score {patients.score} was assessed in {counted(len(patients.time), 'patient')}, "
        f"with {joined(counts)}."
    )
    section.method("Median follow-up is by the reverse Kaplan-Meier method", Reference.SCHEMPER)
    return section
