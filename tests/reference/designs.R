# R's model matrices for random formulas. From the project's root: Rscript tests/reference/designs.R
library(splines)
set.seed(14)
n <- 48
data <- data.frame(
  y = rnorm(n), x = rnorm(n), z = rexp(n) + 0.5, w = runif(n, 10, 20),
  a = rep(c("p", "q", "r"), length.out = n), b = sample(c("u", "v"), n, TRUE),
  t = runif(n) < 0.5, k = sample(1:3, n, TRUE)
)
data[1:4] <- round(data[1:4], 3)
write.csv(data, "tests/reference/designs.csv", row.names = FALSE)
training <- data[1:40, ]
beyond <- transform(data[41:48, ], x = 3 * x)  # past the splines' last knots

plain <- c("x", "z", "a", "b", "t")
computed <- c(
  "log(z)", "I(x^2)", "I(w > 15)", "factor(k)", "poly(x, 2)", "poly(w, 3, raw = TRUE)", "scale(w)",
  "scale(z, scale = FALSE)", "ns(x, 3)", "ns(w, knots = c(13, 17), Boundary.knots = c(11, 19))",
  "bs(x, df = 5)", "bs(z, degree = 2)", "cut(w, c(-Inf, 12.5, 16, Inf))",
  "cut(k, c(1, 2, 3), include.lowest = TRUE)", "cut(z, c(0, 1, Inf), right = FALSE)",
  'relevel(factor(k), ref = "2")', 'I(a %in% c("p", "r"))'
)
expression_of <- function(variables, depth) {
  if (depth == 0 || runif(1) < 0.15) return(sample(variables, 1))
  operator <- sample(c("+", ":", "*", "/", "%in%", "-", "^"), 1, prob = c(6, 5, 2, 1, 1, 1, 1))
  parts <- replicate(2, expression_of(variables, depth - 1))
  if (operator == "^") return(sprintf("(%s + %s)^%d", parts[1], parts[2], sample(2:3, 1)))
  sprintf(if (runif(1) < 0.5) "(%s %s %s)" else "%s %s %s", parts[1], operator, parts[2])
}
drawn <- replicate(400, {
  variables <- c(sample(plain, 3), sample(computed, sample(0:2, 1)))
  paste(expression_of(variables, sample(2:3, 1)), sample(c("", "- 1", "+ 0"), 1, prob = c(6, 1, 1)))
})
chosen <- c(
  computed, "t/x", "x:t", "I(x > 0):z", "x:a + x:b", "a:b + a:t", "x:z + x:a", "0 + a + b", "t - 1",
  "b %in% a", "(x + z + w + a + b + t + k)^7", ". - w + x:a"
)

# Each column is kept as two projections of it, on the training rows and on the others.
project <- function(matrix) I(as.numeric(cos(seq_len(nrow(matrix))) %*% matrix))
cases <- lapply(unique(trimws(c(chosen, drawn))), function(right) {
  frame <- model.frame(as.formula(paste("y ~", right)), training)
  model <- terms(frame)
  matrix <- model.matrix(model, frame)
  others <- suppressWarnings(model.frame(model, beyond, xlev = .getXlevels(model, frame)))
  kept <- colnames(matrix) != "(Intercept)"
  list(
    right = right, terms = I(attr(model, "term.labels")), intercept = !all(kept),
    training = project(matrix[, kept, drop = FALSE]),
    beyond = project(model.matrix(model, others)[, kept, drop = FALSE])
  )
})
jsonlite::write_json(cases, "tests/reference/designs.json", auto_unbox = TRUE, digits = I(9))
