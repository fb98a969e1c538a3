# R's answers, which the tests compare with ours. Needs r-cran-{mass,leaps,car,jsonlite}.
# From the project's root: Rscript tests/reference/selection.R
library(MASS)

# Real data that only the tests use (MASS: GPL-2 or GPL-3).
for (name in c("birthwt", "quine", "Insurance")) {
  write.csv(get(name), sprintf("tests/reference/%s.csv", tolower(name)), row.names = FALSE)
}
source("tests/reference/read.R")

cases <- list(
  c("cement", "y ~ .", "gaussian"),
  c("swiss", "Fertility ~ .", "gaussian"),
  c("swiss", "log(Fertility) ~ (Agriculture + Education + Catholic)^2 + I(Catholic^2)", "gaussian"),
  c("hitters", "Salary ~ .", "gaussian"),
  c("hitters", "log(Salary) ~ (log(CHits) + Years + Walks + Division + League)^2", "gaussian"),
  c("prostate", "lpsa ~ . - train", "gaussian"),
  c("ozone", "ozone ~ .", "gaussian"),
  c("ozone", "sqrt(ozone) ~ factor(month) * temp_sandburg + weekday + humidity * wind", "gaussian"),
  c("ozone", "ozone ~ . - temp_el_monte", "poisson"),
  c("quine", "Days ~ (Eth + Sex + Age + Lrn)^3", "poisson"),
  c("quine", "log(Days + 1) ~ Eth * Sex * Age * Lrn", "gaussian"),
  c("insurance", "Claims ~ (factor(District) + Group + Age)^2 + offset(log(Holders))", "poisson"),
  c("birthwt", "low ~ (age + lwt + smoke + ui)^2 + factor(race) + ptl + ht + ftv", "binomial"),
  c("hitters", "Division ~ Salary + Hits + Walks + Years + League + Errors", "binomial")
)

# The candidate tables are only printed, so they are read back from the trace.
tables_of <- function(lines) {
  rows <- grepl("^([-+] |<none>)", lines)
  fields <- strsplit(sub("^([-+]) ", "\\1", lines[rows]), " +")
  values <- vapply(fields, function(row) as.numeric(tail(row, 1)), 0)
  unname(lapply(split(values, cumsum(grepl("^(Start|Step):", lines))[rows]), I))
}

run <- function(case) {
  formula <- formula(terms(as.formula(case[2]), data = read(case[1]), simplify = TRUE))
  data <- na.omit(read(case[1])[all.vars(formula)])
  family <- case[3]
  tight <- glm.control(epsilon = 1e-12)
  fit <- function(f) {
    eval(if (family == "gaussian") bquote(lm(.(f), data)) else bquote(glm(.(f), family, data, control = tight)))
  }
  list2env(list(data = data, family = family, tight = tight), globalenv())  # step refits there
  full <- fit(formula)
  offset <- regmatches(case[2], regexpr("offset\\(.*\\)", case[2]))
  null <- fit(reformulate(c("1", offset), formula[[2]]))
  searches <- list()
  for (plan in list(c("forward", "null"), c("backward", "full"), c("both", "null"), c("both", "full"))) {
    for (k in c(2, log(nrow(data)))) {
      start <- if (plan[2] == "null") null else full
      trace <- capture.output(found <- step(start, list(upper = formula), direction = plan[1], k = k))
      searches[[length(searches) + 1]] <- list(
        direction = plan[1], start = plan[2], k = k, moves = I(as.character(found$anova$Step[-1])),
        value = extractAIC(found, k = k)[2], tables = tables_of(trace)
      )
    }
  }
  test <- if (family == "gaussian") "F" else "Chisq"
  dropped <- drop1(full, test = test)
  coefficients <- coef(summary(full))
  inflation <- if (!anyNA(coef(full))) as.matrix(suppressMessages(car::vif(full)))[, 1]
  list(
    data = case[1], formula = case[2], family = family, n = nrow(data), searches = searches,
    aic = AIC(full), bic = BIC(full), coef = unname(coefficients[, 1]),
    std_error = unname(coefficients[, 2]), vif = I(as.numeric(inflation)),
    anova_p = tail(unlist(anova(null, full, test = test)), 1)[[1]],
    drop1 = list(df = I(dropped$Df[-1]), aic = I(dropped$AIC[-1]), p = I(dropped[[ncol(dropped)]][-1]))
  )
}

subsets <- lapply(cases[c(1, 2, 4, 6)], function(case) {
  data <- na.omit(read(case[1]))
  found <- summary(leaps::regsubsets(as.formula(case[2]), data, nbest = 3, nvmax = 30))
  list(data = case[1], formula = case[2], rss = found$rss, cp = found$cp, adj_r2 = found$adjr2)
})

options(width = 300)
results <- list(r = R.version.string, models = lapply(cases, run), subsets = subsets)
jsonlite::write_json(results, "tests/reference/selection.json", auto_unbox = TRUE, digits = I(12), na = "null")
