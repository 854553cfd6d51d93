# Freezes R's answers for risk groups. From the project's folder: Rscript tests/reference/groups.R
suppressMessages({
  library(survival); library(prodlim); library(maxstat); library(survminer); library(jsonlite)
})
pbc <- read.csv("data/pbc.csv")
gbsg2 <- read.csv("data/gbsg2.csv")
simulated <- read.csv("tests/reference/simulated.csv")
tight <- coxph.control(eps = 1e-11, iter.max = 100, toler.chol = 1e-13)

compare <- function(time, event, group) {
  y <- Surv(time, event)
  limits <- summary(coxph(y ~ factor(group), control = tight))$conf.int
  list(
    hazard_ratio = unname(limits[, 1]), low = unname(limits[, 3]), high = unname(limits[, 4]),
    logrank_p = survdiff(y ~ group)$pvalue
  )
}
split_at <- function(score, cutoffs) cut(score, c(-Inf, cutoffs, Inf), labels = FALSE)

# Every cutoff of a strong score. R warns where the hazard ratio is infinite.
cutoffs <- head(sort(unique(pbc$mayo_score)), -1)
every <- sapply(cutoffs, function(cutoff) tryCatch(
  unlist(compare(pbc$days, pbc$died, pbc$mayo_score > cutoff)),
  warning = function(w) rep(NA, 4)
))

cutpoint <- function(data, time, event, score) {
  d <- data.frame(time = data[[time]], event = data[[event]], score = data[[score]])
  test <- function(...) maxstat.test(Surv(time, event) ~ score, d, smethod = "LogRank", ...)
  best <- surv_cutpoint(d, "time", "event", "score")$cutpoint
  list(
    cutoff = best$cutpoint, statistic = best$statistic, statistics = unname(test()$stats),
    lau92 = test(pmethod = "Lau92")$p.value, lau94 = test(pmethod = "Lau94")$p.value,
    permuted = as.numeric(test(pmethod = "condMC", B = 99999)$p.value)
  )
}

years <- c(1, 3, 5, 8)
tertile <- split_at(pbc$mayo_score, quantile(pbc$mayo_score, 1:2 / 3))
survival_table <- function(type) {
  fit <- survfit(Surv(days / 365, died) ~ tertile, pbc, conf.type = type)
  at <- summary(fit, times = years)
  list(
    n = unname(at$table[, "records"]), events = unname(at$table[, "events"]),
    median = unname(at$table[, "median"]), median_low = unname(at$table[, "0.95LCL"]),
    median_high = unname(at$table[, "0.95UCL"]),
    at_risk = at$n.risk, survival = at$surv, low = at$lower, high = at$upper
  )
}
high <- simulated$score > median(simulated$score)
incidence <- summary(
  survfit(Surv(time, factor(cause)) ~ high, simulated, conf.type = "log-log"), times = c(10, 30)
)
concordant <- concordance(Surv(days, died) ~ mayo_score, pbc, reverse = TRUE)
follow_up <- function(d) {
  reversed <- prodlim(Hist(days, outcome != "censored") ~ 1, d, reverse = TRUE)
  reversed$time[which(reversed$surv <= 0.5)[1]] / 365
}

set.seed(1)
used <- c("survival", "prodlim", "maxstat", "survminer")
write_json(list(
  every_cutoff = list(
    cutoff = cutoffs, hazard_ratio = every[1, ], low = every[2, ], high = every[3, ], logrank_p = every[4, ]
  ),
  tertiles = compare(pbc$days, pbc$died, tertile),
  grade = compare(gbsg2$days, gbsg2$event, gbsg2$grade),
  cause_specific = compare(simulated$time, simulated$cause == 1, high),
  c_index = c(concordant$concordance, sqrt(concordant$var)),
  cutpoints = list(
    mayo_score = cutpoint(pbc, "days", "died", "mayo_score"),
    age = cutpoint(gbsg2, "days", "event", "age"),
    tied = cutpoint(simulated, "time", "event", "tied"),
    stage = cutpoint(simulated, "time", "event", "stage"),
    g5 = cutpoint(simulated, "time", "event", "g5"),
    g2 = cutpoint(simulated, "time", "event", "g2")
  ),
  table = list(years = years, `log-log` = survival_table("log-log"), log = survival_table("log")),
  incidence = list(incidence = incidence$pstate[, 2], low = incidence$lower[, 2], high = incidence$upper[, 2]),
  follow_up = lapply(c(split(pbc, pbc$sex), list(all = pbc)), follow_up),
  versions = c(R = format(getRversion()), sapply(used, function(p) format(packageVersion(p)), simplify = FALSE))
), "tests/reference/groups.json", digits = I(12), auto_unbox = TRUE, na = "null")
