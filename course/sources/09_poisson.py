# %% [markdown] tags=["slide"]
# # Leçon 9 · La régression de Poisson
#
# **Objectifs.** À la fin de cette leçon, vous saurez :
#
# - modéliser un comptage et interpréter les coefficients ;
# - maximiser la vraisemblance par la méthode de Newton ;
# - comparer et sélectionner des modèles par la déviance ;
# - détecter la surdispersion et corriger ses effets ;
# - passer à la régression logistique.

# %% [markdown]
# **Prérequis :** les facteurs (leçon 3), la vraisemblance (leçon 4), l'AIC et le BIC (leçon 5), la sélection pas à pas (leçon 6). **Durée :** 90 minutes pour les sections 1 à 8 ; les sections 9 et 10 peuvent se travailler seul.
#
# Jusqu'ici, la réponse était une mesure continue. Mais on **compte** souvent : des accidents, des achats, des moustiques. Le tableau `anopheles` décrit 612 captures d'anophèles, les moustiques qui transmettent le paludisme. Ces données sont **simulées**, sur le modèle d'une enquête menée au Bénin que la leçon 10 racontera : nous pourrons donc confronter nos conclusions à la vérité. Le tableau `vietnam`, lui, est **réel** : il compte les visites en pharmacie de 27 765 personnes.

# %%
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy.special import xlogy
from scipy.stats import chi2, poisson

import varsel_teach as vt
from varsel_teach.widgets.derivation import Derivation
from varsel_teach.widgets.overdispersion import Overdispersion

captures = vt.load_data("anopheles")  # données simulées
vietnam = vt.load_data("vietnam")
y = captures["anopheles"].to_numpy()
n = len(y)

# %% [markdown] tags=["slide"]
# ## 1. Une droite pour compter des moustiques ?
#
# Données simulées : le nombre d'anophèles capturés, selon la pluie, la végétation, le sol et la présence d'un cours d'eau. **Le modèle linéaire convient-il ?**

# %% tags=["fragment", "output-only", "folded"]
linear = vt.lm("anopheles ~ rainfall + vegetation + soil + watercourse", captures)

figure, (left, right) = vt.figure(1, 2, size=(9, 3), notes=captures.attrs["label"])
left.bar(*np.unique(y, return_counts=True))
left.set(xlabel="Anophèles capturés", ylabel="Nombre de captures", title="La réponse")
right.plot(linear.fittedvalues, linear.resid, ".", alpha=0.5)
right.axvspan(-2, 0, color="#d55e00", alpha=0.2)
right.set(xlabel="Prédiction", ylabel="Résidu", title="Le modèle linéaire")
negative = np.sum(linear.fittedvalues < 0)
print(f"Zéros : {100 * np.mean(y == 0):.0f} % ; prédictions négatives : {negative}")
figure

# %% [markdown] tags=["slide"]
# ### Trois défauts
#
# 1. Le modèle prédit des nombres **négatifs** de moustiques.
# 2. La variance n'est pas constante : elle **grandit avec la moyenne**.
# 3. La réponse est **entière**, dissymétrique et souvent nulle : rien d'une cloche.
#
# Il faut une autre loi, et une moyenne toujours positive.

# %% [markdown]
# Les 60 prédictions négatives sont dans la bande orange, et les résidus s'ouvrent en entonnoir : les erreurs types et les p-valeurs, qui supposent une variance constante, ne sont pas fiables. Passer au logarithme de la réponse, comme à la leçon 7 ? Impossible avec 40 % de zéros. Et $\ln(y + 1)$ donne des résultats qui dépendent de ce « + 1 » arbitraire. Nous garderons les comptages tels quels, et prendrons le logarithme de leur **moyenne**.

# %% [markdown] tags=["slide"]
# ## 2. La loi de Poisson
#
# Elle compte des événements qui surviennent **indépendamment**, à un rythme constant. Si $Y \sim \mathcal{P}(\mu)$, avec $\mu > 0$,
#
# $$\mathbb{P}(Y = y) = \frac{\mu^y\, e^{-\mu}}{y!}, \qquad y = 0, 1, 2, \dots$$
#
# Un seul paramètre règle tout : $\mathbb{E}(Y) = \mathrm{Var}(Y) = \mu$.

# %% [markdown]
# Imaginez des milliers de moustiques, dont chacun a une toute petite chance d'être capturé, sans influence sur les autres : le total suit à peu près cette loi. On rappelle que $y! = 1 \times 2 \times \dots \times y$, et que $0! = 1$.
#
# Dans scipy, `poisson.pmf(y, mu)` donne $\mathbb{P}(Y = y)$ et `poisson.cdf(y, mu)` donne $\mathbb{P}(Y \le y)$, comme `dpois` et `ppois` dans R.

# %% tags=["slide", "output-only", "folded"]
values = np.arange(21)
figure, axes = vt.figure(1, 3, size=(10, 2.8), sharey=True)
for panel, mean in zip(axes, [0.5, 3, 10], strict=True):
    panel.bar(values, poisson.pmf(values, mean))
    panel.set(title=f"μ = {mean}", xlabel="y")
axes[0].set_ylabel("P(Y = y)")
figure

# %% [markdown]
# Quand $\mu$ est petit, le zéro domine. Quand $\mu$ grandit, la loi se déplace **et s'étale** : c'est l'entonnoir de nos résidus. Il n'y a pas de $\sigma^2$ à régler à part ; retenez-le, car cette économie se paiera à la section 8.
#
# ### Exercice 9.1 · Une mauvaise nuit
#
# Dans une maison, le nombre d'anophèles capturés en une nuit suit une loi de Poisson de moyenne 1,8. Quelle est la probabilité d'en capturer **au moins trois** ?

# %%
nightly_mean = 1.8
# <solution>
probability = 1 - poisson.cdf(2, nightly_mean)
# </solution>
vt.exercise("9.1").check(probability)

# %% [markdown] tags=["solution"]
# Le contraire de « au moins trois » est « au plus **deux** ». Pour une loi discrète, $\ge$ et $>$ ne donnent pas le même résultat.

# %% [markdown] tags=["slide"]
# ## 3. Le modèle, et comment le lire
#
# > **Régression de Poisson.** Les $Y_i$ sont indépendants, $Y_i \sim \mathcal{P}(\mu_i)$, et
# > $$\ln \mu_i = \beta + \alpha_1 x_{1,i} + \dots + \alpha_p x_{p,i} = \eta_i.$$
#
# $\eta_i$ est le **prédicteur linéaire**, et $\ln$ la **fonction de lien**. La moyenne $\mu_i = e^{\eta_i}$ est toujours positive.

# %% [markdown]
# Il n'y a plus d'erreur $E_i$ à ajouter : le hasard est dans la loi de Poisson. Une loi, un lien, un prédicteur linéaire : c'est la recette d'un **modèle linéaire généralisé** (GLM, *generalized linear model*). `vt.glm` s'emploie comme `vt.lm`, avec la famille de lois en plus. Ici, `rainfall` est la pluie moyenne en mm par jour, et `vegetation` un facteur à deux modalités.

# %% tags=["slide"]
fit = vt.glm("anopheles ~ rainfall + vegetation", captures, family="poisson")
fit

# %% [markdown]
# Le tableau ressemble à celui de `vt.lm`. La colonne $z$ est l'estimation divisée par son erreur type ; on la compare à la loi $\mathcal{N}(0, 1)$, ce qui est une approximation pour les grands échantillons. Les étoiles manquent, et une note parle de *dispersion* : le modèle se méfie de ses propres p-valeurs, et la section 8 dira pourquoi. Les coefficients, eux, se lisent déjà. Que signifie le coefficient de la pluie, 0,1019 ? Pas « un dixième de moustique en plus ».

# %% [markdown] tags=["slide"]
# ### Les effets se multiplient
#
# Augmentons $x_j$ d'une unité, les autres variables restant fixées :
#
# $$\frac{\mu(x_j + 1)}{\mu(x_j)} = \frac{e^{\eta + \alpha_j}}{e^{\eta}} = e^{\alpha_j}.$$
#
# $e^{\alpha_j}$ est un **rapport de taux** (*rate ratio*). Il vaut 1 pour une variable sans effet.

# %% tags=["fragment"]
np.exp(fit.params).round(3).to_frame("Données simulées").T

# %% [markdown]
# - Un millimètre de pluie en plus par jour **multiplie** la moyenne par 1,107, soit une hausse de près de 11 %.
# - À pluie égale, une végétation dense la multiplie par 1,997 : deux fois plus d'anophèles que dans la modalité de référence, la végétation clairsemée.
# - La constante donne la moyenne sans pluie, en végétation clairsemée : 0,884 anophèle.
#
# `fit.predict` renvoie $\hat\mu$, exponentielle comprise. Traçons-le sur deux échelles.

# %% tags=["slide", "output-only", "folded"]
rain = np.linspace(0, 20, 50)
figure, axes = vt.figure(1, 2, size=(9, 3.2), notes=captures.attrs["label"])
for cover, label in [("clairsemee", "Végétation clairsemée"), ("dense", "Végétation dense")]:
    means = fit.predict(pd.DataFrame({"rainfall": rain, "vegetation": cover}))
    axes[0].plot(rain, np.log(means), label=label)
    axes[1].plot(rain, means)
axes[0].set(xlabel="Pluie (mm par jour)", ylabel="ln μ", title="Un écart constant")
axes[1].set(xlabel="Pluie (mm par jour)", ylabel="μ", title="Un rapport constant")
axes[0].legend(frameon=False)
figure

# %% [markdown]
# À gauche, deux droites parallèles : le modèle est linéaire pour $\ln\mu$. À droite, la courbe du haut vaut partout le double de l'autre. Une exponentielle s'emballe vite : ne prédisez pas au-delà des valeurs observées.
#
# ### Exercice 9.2 · Un rapport de taux
#
# Ajustez la régression de Poisson de `anopheles` sur `rainy_days` (le nombre de jours de pluie) et `soil`. À sol égal, par combien **quatre** jours de pluie de plus multiplient-ils le nombre moyen d'anophèles ? N'appelez pas votre modèle `fit` : celui-ci sert encore.

# %%
# <solution>
rainy = vt.glm("anopheles ~ rainy_days + soil", captures, family="poisson")
ratio = np.exp(4 * rainy.params["rainy_days"])
# </solution>
vt.exercise("9.2").check(ratio)

# %% [markdown] tags=["solution"]
# Chaque jour multiplie la moyenne par $e^{\alpha}$. Quatre jours la multiplient quatre fois de suite, donc par $(e^{\alpha})^4 = e^{4\alpha}$, et non par $4\,e^{\alpha}$.

# %% [markdown] tags=["slide"]
# ## 4. D'où viennent les coefficients ?
#
# Du **maximum de vraisemblance**, comme à la leçon 4. Les probabilités remplacent les densités :
#
# $$L = \prod_{i=1}^n \mathbb{P}(Y_i = y_i).$$

# %% [markdown]
# Écrivez chaque ligne avant de cliquer sur **Suivant**.

# %% tags=["slide", "output-only", "folded"]
Derivation(
    "La log-vraisemblance de Poisson",
    [
        (r"\ln L = \ln \prod_{i=1}^n \frac{\mu_i^{y_i}\, e^{-\mu_i}}{y_i!}", "Les observations sont indépendantes."),
        (r"= \sum_{i=1}^n \left[y_i \ln\mu_i - \mu_i - \ln(y_i!)\right]", "Le logarithme change les produits en sommes et fait descendre les exposants."),
        (r"= \sum_{i=1}^n \left[y_i\, \eta_i - e^{\eta_i}\right] - \sum_{i=1}^n \ln(y_i!)", "On utilise le lien. La dernière somme ne dépend pas des coefficients."),
        (r"\frac{\partial \ln L}{\partial \alpha_j} = \sum_{i=1}^n x_{j,i}\, (y_i - \mu_i)", "La dérivée de η par rapport à αⱼ est xⱼ, et celle de exp est exp."),
        (r"\frac{\partial^2 \ln L}{\partial \alpha_j\, \partial \alpha_k} = -\sum_{i=1}^n x_{j,i}\, x_{k,i}\, \mu_i", "On dérive encore : seul μ dépend des coefficients."),
    ],
)  # fmt: skip

# %% [markdown]
# Pour la constante $\beta$, les mêmes formules valent avec une variable toujours égale à 1. Rangeons les coefficients dans $\theta$ et les variables dans la matrice $X$, comme à la leçon 1 : $\eta = X\theta$. Les dérivées premières forment le vecteur $X^\top(y - \mu)$, et les dérivées secondes la matrice $-X^\top W X$, où $W$ est la matrice diagonale des $\mu_i$.
#
# Comme les $\mu_i$ sont positifs, $\ln L$ est **concave** : tout sommet est le plus haut. On le trouve en résolvant $X^\top(y - \mu) = 0$. Mais $\theta$ est enfermé dans une exponentielle, et il n'y a pas de formule générale pour la solution.

# %% [markdown] tags=["slide"]
# ### La méthode de Newton
#
# Remplacer $\ln L$ par la **parabole** de même pente et de même courbure, sauter à son sommet, recommencer.
#
# Avec un seul paramètre : $\theta \leftarrow \theta - \dfrac{g}{c}$, où $g$ est la dérivée première et $c$ la dérivée seconde.

# %% [markdown] tags=["fragment"]
# Avec plusieurs :
#
# $$\theta \leftarrow \theta + (X^\top W X)^{-1}\, X^\top (y - \mu), \qquad \mu = e^{X\theta}, \quad W = \mathrm{diag}(\mu_i).$$

# %% [markdown]
# En effet, près du point courant, un pas $h$ fait gagner environ $gh + \frac12 ch^2$ ; comme $c < 0$, ce gain est maximal pour $h = -g/c$. Voyons-le sur le modèle réduit à sa constante, en partant de $\beta = 0$.


# %% tags=["slide", "output-only", "folded"]
# Trois pas de Newton, pour la constante seule.
def log_likelihood(beta):
    return poisson.logpmf(y, np.exp(beta)).sum()


grid, beta = np.linspace(-0.2, 1.6, 100), 0.0
figure, axes = vt.figure(1, 3, size=(9, 3.2), sharey=True, notes=captures.attrs["label"])
for panel in axes:
    g, c, h = np.sum(y - np.exp(beta)), -n * np.exp(beta), grid - beta
    height, target = log_likelihood(beta), beta - g / c
    panel.plot(grid, [log_likelihood(value) for value in grid], linewidth=3, label="ln L")
    panel.plot(grid, height + g * h + c * h**2 / 2, "--", label="Parabole")
    panel.plot(beta, height, "o", color="black", label="Point courant")
    panel.axvline(target, color="grey", linestyle=":")
    panel.set(title=f"De {beta:.2f} à {target:.2f}", xlabel="β", ylim=(-2500, -1650))
    beta = target
axes[2].legend(loc="lower center")
figure

# %% [markdown]
# Le trait vertical marque le sommet de la parabole : c'est le point de départ du panneau suivant. En trois pas, on atteint presque le sommet de $\ln L$, qui est ici en $\ln \bar y$.
#
# Essayons maintenant avec la pluie pour seule variable. Nous partons du modèle sans effet, $\beta = \ln\bar y$ et $\alpha = 0$. `np.diag(mu)` construit $W$, `X.T` est la transposée, et `np.linalg.solve(A, b)` calcule $A^{-1}b$. Pour suivre $\ln L$, `poisson.logpmf` donne le logarithme de chaque probabilité.

# %% tags=["slide"]
X = np.column_stack([np.ones(n), captures["rainfall"]])  # données simulées
theta = np.array([np.log(y.mean()), 0])
for iteration in range(8):
    mu = np.exp(X @ theta)
    log_l = poisson.logpmf(y, mu).sum()
    print(f"{iteration}  β = {theta[0]:.4f}  α = {theta[1]:.4f}  ln L = {log_l:.2f}")
    curvature = X.T @ np.diag(mu) @ X
    theta = theta + np.linalg.solve(curvature, X.T @ (y - mu))

# %% [markdown]
# Le premier saut va trop loin, et $\ln L$ baisse : loin du sommet, la parabole imite mal la fonction. (Un programme prudent raccourcit alors le pas.) Puis tout s'accélère, et les deux dernières lignes sont identiques.

# %% [markdown] tags=["slide"]
# ### La courbure donne la précision
#
# Plus le sommet est pointu, mieux on le situe. Les erreurs types sont les racines carrées de la diagonale de $(X^\top W X)^{-1}$.

# %% [markdown]
# Appliqué à une matrice, `np.diag` en extrait la diagonale. Comparons avec `smf.glm`, de statsmodels, où la famille est un objet et non un texte, et où les erreurs types se nomment `bse`.

# %% tags=["fragment", "output-only"]
family = sm.families.Poisson()
reference = smf.glm("anopheles ~ rainfall", captures, family=family).fit()  # données simulées
errors = np.sqrt(np.diag(np.linalg.inv(curvature)))
by_hand = pd.DataFrame({"Estimation": theta, "Erreur type": errors}, reference.params.index)
library = pd.DataFrame({"Estimation": reference.params, "Erreur type": reference.bse})
pd.concat({"À la main": by_hand, "statsmodels": library}, axis=1).round(4)

# %% [markdown]
# Mêmes coefficients, mêmes erreurs types : vous savez ce que fait `glm`. Dans les logiciels, cet algorithme s'appelle aussi IRLS (moindres carrés repondérés itérativement) ou score de Fisher.

# %% [markdown] tags=["slide"]
# ## 5. La déviance
#
# Il nous faut un remplaçant à la SCR. Le **modèle saturé** a un paramètre par observation et prédit $\hat\mu_i = y_i$ : aucun n'est plus vraisemblable. La **déviance** mesure notre retard sur lui :
#
# $$D = 2\,(\ln L_{\text{sat}} - \ln L) \ge 0.$$

# %% tags=["slide", "output-only", "folded"]
Derivation(
    "La déviance de Poisson",
    [
        (r"\ln L_{\text{sat}} = \sum_{i=1}^n \left[y_i \ln y_i - y_i - \ln(y_i!)\right]", "Chaque terme y ln μ − μ est maximal en μ = y."),
        (r"\ln L = \sum_{i=1}^n \left[y_i \ln\hat\mu_i - \hat\mu_i - \ln(y_i!)\right]", "Notre modèle, à son maximum."),
        (r"D = 2 \sum_{i=1}^n \left[y_i \ln\frac{y_i}{\hat\mu_i} - (y_i - \hat\mu_i)\right]", "On soustrait : les factorielles disparaissent. Par convention, 0 ln 0 = 0."),
    ],
)  # fmt: skip

# %% tags=["slide"]
saturated = poisson.logpmf(y, y).sum()  # données simulées
print(f"ln L du modèle saturé : {saturated:.1f} ; du nôtre : {fit.llf:.1f}")
print(f"Déviance, à la main : {2 * (saturated - fit.llf):.1f}")
print(f"Déviance, par vt.glm : {fit.deviance:.1f}")
print(f"Déviance nulle : {fit.null_deviance:.1f}")
print(f"Part expliquée : {1 - fit.deviance / fit.null_deviance:.3f}")

# %% [markdown]
# La **déviance nulle** est celle du modèle sans variable : elle joue le rôle de la somme des carrés totale. La pluie et la végétation la font passer de 2623,6 à 1957,8, et en expliquent donc 25,4 %. Cette part se lit comme un $R^2$ et en a le défaut : ajouter une variable ne la fait jamais baisser.
#
# > **Si vous avez l'article de Kouwaye et al.**, étudié à la leçon 10. Il pose $\ln L_{\text{sat}} = 0$. C'est faux pour des comptages, comme on vient de le voir : même avec $\mu = 3$, on n'est pas sûr d'observer 3. La part expliquée est donc un rapport de déviances, pas de vraisemblances. Dans ses équations 3 à 5, lisez $e^{y_i\, x_i\beta}$ au numérateur ; son vecteur $\beta$ est notre $\theta$.
#
# ### Exercice 9.3 · Programmez la déviance
#
# Écrivez `deviance(y, mu)`, pour deux tableaux numpy de même longueur : des comptages, dont certains sont nuls, et des prédictions **quelconques**, strictement positives. La fonction `xlogy(a, b)` calcule $a \ln b$, et renvoie 0 quand $a = 0$.


# %%
def deviance(y, mu):
    # <solution>
    return 2 * np.sum(xlogy(y, y / mu) - (y - mu))
    # </solution>


vt.exercise("9.3").check(deviance)

# %% [markdown] tags=["solution"]
# Avec `y * np.log(y / mu)`, un seul zéro donne `nan`. Quant au terme $y_i - \hat\mu_i$, sa somme est nulle sur les données d'ajustement d'un modèle avec constante : c'est l'équation de la section 4. Sur de **nouvelles** données, elle ne l'est plus, et c'est ainsi que la déviance servira en validation croisée.

# %% [markdown] tags=["slide"]
# ### Le test du rapport de vraisemblance
#
# Deux modèles **emboîtés** ; le grand a $q$ coefficients de plus. Sous $H_0$ (ils sont tous nuls), pour $n$ grand,
#
# $$D_{\text{petit}} - D_{\text{grand}} = 2\,(\ln L_{\text{grand}} - \ln L_{\text{petit}}) \;\approx\; \chi^2(q).$$
#
# Il remplace le test de Fisher.

# %% [markdown] tags=["fragment"]
# La lune influence-t-elle les captures ? Le facteur `moon` a trois modalités, donc $q = 2$ coefficients, que l'on teste **ensemble**.

# %% [markdown]
# `chi2.sf` donne la probabilité de dépasser une valeur.

# %% tags=["slide", "output-only"]
with_moon = vt.glm("anopheles ~ rainfall + vegetation + moon", captures, family="poisson")
gain = fit.deviance - with_moon.deviance
print(f"Baisse de la déviance : {gain:.2f} ; p-valeur : {chi2.sf(gain, df=2):.5f}")
vt.anova(fit, with_moon)

# %% [markdown]
# `vt.anova` fait le même calcul. Avec une p-valeur de 0,00012, l'effet de la lune semble solidement établi.

# %% [markdown] tags=["fragment"]
# Or ces données sont simulées, et la lune n'y joue **aucun** rôle. Qu'est-ce qui a trompé le test ? Gardez cette énigme en tête jusqu'à la section 8.

# %% [markdown]
# ### Exercice 9.4 · Lire une sortie de R
#
# Un rapport compare deux régressions de Poisson sur les mêmes données. La seconde ajoute un facteur à la première.
#
# ```text
# Modèle 1   Residual deviance: 131.4  on 117  degrees of freedom
# Modèle 2   Residual deviance: 124.5  on 114  degrees of freedom
# ```
#
# Donnez la p-valeur du test du rapport de vraisemblance. Ce facteur est-il significatif à 5 % ?

# %%
# <solution>
p_value = chi2.sf(131.4 - 124.5, df=117 - 114)
# </solution>
vt.exercise("9.4").check(p_value)

# %% [markdown] tags=["solution"]
# Trois degrés de liberté disparaissent : le facteur a quatre modalités. Il n'est pas significatif à 5 %. Ne doublez pas l'écart : le facteur 2 est déjà dans la déviance.

# %% [markdown] tags=["slide"]
# ## 6. Comparer des taux : l'offset
#
# On compte plus d'événements quand on observe plus de monde, ou plus longtemps. Avec une **exposition** $t_i$, on modélise le **taux** $\mu_i / t_i$ :
#
# $$\ln\frac{\mu_i}{t_i} = \eta_i \quad\Longleftrightarrow\quad \ln\mu_i = \ln t_i + \eta_i.$$
#
# $\ln t_i$ est un **offset** : son coefficient est **fixé à 1**.

# %% [markdown]
# Résumons les données réelles `vietnam` par commune. `groupby` forme les groupes ; dans `agg`, chaque nouvelle colonne est définie par un couple (colonne d'origine, résumé). Nous obtenons le total des visites, le nombre de personnes interrogées, la proportion d'assurés et le niveau de diplôme moyen.

# %%
communes = vietnam.groupby("commune").agg(
    visits=("pharvis", "sum"),
    people=("pharvis", "size"),
    insured=("insurance", "mean"),
    educ=("educ", "mean"),
)
print(f"De {communes['people'].min()} à {communes['people'].max()} personnes par commune")
print(f"Corrélation de people et insured : {communes['people'].corr(communes['insured']):.2f}")

# %% [markdown] tags=["slide"]
# ### Les visites en pharmacie, par commune
#
# Données réelles : `visits` selon la proportion d'assurés, sans offset, puis avec l'effectif `people` pour exposition.

# %% [markdown]
# L'offset s'écrit dans la formule, comme en R. Dix points d'assurés en plus, c'est 0,1 de plus pour `insured` : la moyenne est multipliée par $e^{0{,}1\,\alpha}$.

# %% tags=["fragment", "output-only"]
for formula in ["visits ~ insured", "visits ~ insured + offset(log(people))"]:
    slope = vt.glm(formula, communes, family="poisson").params["insured"]
    print(f"{formula:40} 10 points d'assurés en plus : × {np.exp(0.1 * slope):.2f}")

# %% [markdown]
# Sans offset, dix points d'assurés en plus vont avec 14 % de visites en moins. Mais on a interrogé moins de monde dans les communes les mieux assurées (corrélation de −0,46) ! **Par personne**, la baisse n'est que de 8 %. C'est une association entre communes : elle ne prouve pas que l'assurance en soit la cause.
#
# Pourquoi ne pas simplement diviser les visites par l'effectif ? Parce que le quotient n'est plus un comptage, et qu'il cache sa précision : un taux mesuré sur 206 personnes est plus sûr que sur 51.
#
# ### Exercice 9.5 · Trouvez l'erreur
#
# Une camarade cherche par combien un niveau de diplôme moyen de plus multiplie le nombre de visites **par personne** :
#
# ```python
# model = vt.glm("visits ~ educ + people", communes, family="poisson")
# rate_ratio = model.params["educ"]
# ```
#
# Corrigez ses **deux** erreurs.

# %%
# <solution>
model = vt.glm("visits ~ educ + offset(log(people))", communes, family="poisson")
rate_ratio = np.exp(model.params["educ"])
# </solution>
vt.exercise("9.5").check(rate_ratio)

# %% [markdown] tags=["solution"]
# L'exposition entre par son **logarithme**, dans un **offset** : doubler l'effectif double alors exactement la moyenne. Et un coefficient ne devient un rapport de taux qu'après l'exponentielle. Ce rapport est inférieur à 1, mais n'en concluez rien encore : la section 8 montrera que ces données sont compatibles avec une absence de lien.

# %% [markdown] tags=["slide"]
# ## 7. Sélectionner dans un GLM
#
# Puisque $-2\ln L = D - 2\ln L_{\text{sat}}$, un modèle à $d$ coefficients a pour critère
#
# $$-2\ln L + k\,d = D + k\,d + \text{constante},$$
#
# avec $k = 2$ pour l'AIC et $k = \ln n$ pour le BIC. **L'algorithme de la leçon 6 ne change pas.**

# %% [markdown]
# Chaque candidat est simplement ajusté par la méthode de Newton. Un facteur entre ou sort **en bloc**, et paie tous ses coefficients : trois pour les quatre saisons. Un offset, lui, reste dans tous les modèles et ne paie rien. Il nous manque un dernier type de terme.

# %% [markdown] tags=["slide"]
# ### Les interactions
#
# Et si l'effet des jours de pluie $x$ dépendait de la végétation ($z = 1$ si elle est dense, 0 sinon) ?
#
# $$\ln\mu = \beta + \alpha_1 x + \alpha_2 z + \alpha_3\, xz.$$
#
# La pente vaut $\alpha_1$ si $z = 0$, et $\alpha_1 + \alpha_3$ si $z = 1$.

# %% [markdown] tags=["fragment"]
# Dans une formule, ce produit s'écrit `a:b`, et `a * b` abrège `a + b + a:b`.

# %% [markdown]
# Les deux droites de la section 3 ne seraient plus parallèles. Garder $xz$ sans $z$ les forcerait à se croiser en $x = 0$, et le modèle changerait avec l'origine choisie pour $x$. D'où une règle, que `vt.step` applique comme R.

# %% [markdown] tags=["slide"]
# ### La règle de hiérarchie
#
# > L'interaction `a:b` ne peut **entrer** que si `a` et `b` sont là. Tant qu'elle est là, ni `a` ni `b` ne peuvent **sortir**.

# %% tags=["fragment"]
crossed = vt.glm("anopheles ~ season + rainy_days * vegetation", captures, family="poisson")
vt.drop1(crossed)

# %% [markdown]
# Le modèle a quatre termes, mais deux retraits seulement sont proposés : l'interaction protège `rainy_days` et `vegetation`. La ligne de `season` compte bien trois degrés de liberté.
#
# ### Exercice 9.6 · Les mouvements permis
#
# La formule `y ~ (a + b + c + d)^2` autorise les quatre variables et leurs six interactions deux à deux. Une recherche dans les deux sens est arrivée au modèle `y ~ a + b + c + a:b`. Sans machine, donnez la liste de **tous** les termes qu'elle essaie d'ajouter ou de retirer à cette étape, sans les signes, sous la forme `["u", "u:v"]`.

# %%
# <solution>
movable = ["c", "a:b", "d", "a:c", "b:c"]
# </solution>
vt.exercise("9.6").check(movable)

# %% [markdown] tags=["solution"]
# Peuvent sortir : `c` et `a:b`. Peuvent entrer : `d`, `a:c` et `b:c`. Les variables `a` et `b` sont protégées, et les interactions avec `d` doivent attendre son entrée.

# %% [markdown] tags=["slide"]
# ### Une sélection dont on connaît la réponse
#
# Offrons à la recherche les termes du vrai modèle de nos données simulées, plus six **leurres** sans aucun effet. **Combien l'AIC en gardera-t-il ?**

# %% [markdown]
# D'après `vt.data_card("anopheles")`, la vraie moyenne dépend de la saison, de la pluie, du sol, du cours d'eau, de la végétation, et de son interaction avec les jours de pluie (ainsi que du village et de la maison, que nous laissons à la leçon 10). Les leurres sont la température, la lune, la moustiquaire, le répulsif, les récipients d'eau et le chantier.

# %% tags=["fragment"]
decoys = ["temperature", "moon", "bednet", "repellent", "containers", "works"]
useful = "season + rainfall + soil + watercourse + rainy_days * vegetation"
scope = f"anopheles ~ {useful} + " + " + ".join(decoys)

# %% tags=["slide", "output-only"]
vt.step(scope, captures, direction="both", criterion="AIC", family="poisson")

# %% [markdown]
# Les six variables utiles entrent les premières. L'interaction, pourtant réelle, est manquée : un terme écarté n'est pas un terme sans effet. Surtout, **trois leurres sur six** sont retenus, alors que l'AIC devrait en laisser passer environ un sur six (leçon 6). Malchance ? La note sur la dispersion revient sous chaque résultat : il est temps de vérifier notre hypothèse la plus forte.

# %% [markdown] tags=["slide"]
# ## 8. La surdispersion
#
# La loi de Poisson impose $\mathrm{Var}(Y) = \mu$. Il y a **surdispersion** quand les comptages varient davantage :
#
# $$\mathrm{Var}(Y_i) = \varphi\,\mu_i, \qquad \varphi > 1.$$

# %% [markdown] tags=["fragment"]
# On estime $\varphi$ par les **résidus de Pearson**, dans le plus grand modèle ($d$ coefficients) :
#
# $$r_i = \frac{y_i - \hat\mu_i}{\sqrt{\hat\mu_i}}, \qquad \hat\varphi = \frac{1}{n - d}\sum_{i=1}^n r_i^2.$$

# %% [markdown]
# La surdispersion est très courante : il suffit que les événements arrivent en grappes, ou qu'une cause n'ait pas été mesurée, comme le vent de la nuit. Chaque $r_i$ est un écart divisé par l'écart type que prévoit la loi de Poisson ; si elle a raison, les $r_i^2$ valent 1 en moyenne.
#
# Ne comparez pas la variance de **toute** la colonne à sa moyenne : les $\mu_i$ diffèrent d'une ligne à l'autre, ce qui la gonfle même sous un modèle de Poisson exact. C'est aussi pourquoi l'on prend le plus grand modèle : une variable oubliée passerait pour de la dispersion. Dans le code, `df_resid` vaut $n - d$.

# %% tags=["slide"]
full = vt.glm(scope, captures, family="poisson")  # données simulées
pearson = (y - full.fittedvalues) / np.sqrt(full.fittedvalues)
phi = np.sum(pearson**2) / full.df_resid
print(f"Dispersion : {phi:.2f} ; sa racine carrée : {np.sqrt(phi):.2f}")

# %% [markdown]
# Les captures sont 2,70 fois plus variables que le modèle ne le croit. (statsmodels garde la somme des $r_i^2$ dans `full.pearson_chi2`, et `full.dispersion` donne $\hat\varphi$.) Pour le voir, simulons des comptages qui suivent vraiment la loi de Poisson, avec les mêmes moyennes.

# %% tags=["slide", "output-only", "folded"]
means = full.fittedvalues
ideal = (np.random.default_rng(0).poisson(means) - means) / np.sqrt(means)

figure, axes = vt.figure(1, 2, size=(9, 3.2), sharey=True, notes=captures.attrs["label"])
titles = ["Si la loi de Poisson était vraie", "Nos captures"]
for panel, residuals, title in zip(axes, [ideal, pearson], titles, strict=True):
    panel.axhspan(-2, 2, color="grey", alpha=0.15)
    panel.semilogx(means, residuals, ".", alpha=0.6)
    outside = np.mean(abs(residuals) > 2)
    panel.set(title=f"{title}\n{100 * outside:.0f} % hors de la bande", xlabel="Moyenne prédite")
axes[0].set_ylabel("Résidu de Pearson")
figure

# %% [markdown]
# Sous la loi de Poisson, environ 5 % des résidus sortent de la bande $\pm 2$. Les nôtres en sortent bien plus souvent, et bien plus loin. (Les stries sont normales : chacune réunit les captures d'un même comptage, 0 pour la plus basse, puis 1, 2…)
#
# Est-ce grave ? Le widget simule des comptages de dispersion connue. À gauche, leur répartition quand la moyenne vaut 4. À droite, le bilan de 50 sélections pas à pas, parmi deux variables utiles et dix inutiles ; la courbe se trace à mesure que $\varphi$ monte.

# %% [markdown] tags=["slide"]
# ### Prédisez, puis essayez
#
# 1. Pour $\varphi = 1$, combien de variables inutiles l'AIC garde-t-il en moyenne ?
# 2. À $\varphi = 5$, avec la même moyenne, y aura-t-il plus ou moins de zéros ? Et de variables retenues ?
# 3. Le BIC est-il à l'abri ?
# 4. Cochez **Corriger la pénalité** : par quoi $k$ est-il multiplié ? Que perd-on en échange ?

# %% tags=["slide", "output-only"]
Overdispersion()

# %% [markdown]
# Sans surdispersion, l'AIC garde 1,64 variable inutile sur dix : c'est sa part habituelle, proche de 16 %. À $\varphi = 5$, il y a plus de zéros **et** plus de grandes valeurs, et l'AIC garde 5,16 variables inutiles ; le BIC lui-même en garde 3,02. Le modèle n'a aucun paramètre pour dire « c'est du bruit » : il prend tout excès de variation pour du signal. Le modèle linéaire, qui estime $\sigma^2$, n'avait pas ce défaut.
#
# Multiplier la pénalité par $\hat\varphi$ ramène les variables inutiles de l'AIC de 5,16 à 1,72. En échange, une variable utile est un peu plus souvent manquée : des données plus bruitées contiennent réellement moins d'information.

# %% [markdown] tags=["slide"]
# ### La correction quasi-Poisson
#
# La baisse de déviance $\Delta D$ due à une variable inutile est $\varphi$ fois trop grande. On garde les **mêmes coefficients**, et l'on corrige le reste :
#
# | | Poisson | Quasi-Poisson |
# |:--|:--|:--|
# | Erreur type | $s$ | $s\,\sqrt{\hat\varphi}$ |
# | Test | $\Delta D$ | $\Delta D / \hat\varphi$ |
# | Critère | $D + 2d$ | $\mathrm{QAIC} = D/\hat\varphi + 2d$ |

# %% [markdown]
# « Quasi », parce qu'on ne suppose plus une loi, mais seulement une moyenne et une variance. Les coefficients ne bougent pas, car l'équation $X^\top(y - \mu) = 0$ ne contient pas $\varphi$. Nos erreurs types, elles, sont à multiplier par 1,64 ; `family="quasipoisson"` s'en charge, comme `smf.glm(...).fit(scale="X2")` dans statsmodels. Pour tenir compte de l'incertitude sur $\hat\varphi$, le test compare $\Delta D/(q\hat\varphi)$ à une loi de Fisher à $q$ et $n-d$ degrés de liberté.

# %% [markdown] tags=["slide"]
# ### L'énigme de la lune
#
# Deux suspects : la surdispersion, et une variable **oubliée**. Notre modèle ignorait la saison.


# %% tags=["fragment", "output-only"]
def moon_test(others, data, family):
    small = vt.glm(f"anopheles ~ {others}", data, family=family)
    large = vt.glm(f"anopheles ~ {others} + moon", data, family=family)
    return vt.anova(small, large)["p_value"].iloc[1]


models = {
    "Sans la saison": "rainfall + vegetation",
    "Avec la saison": "rainfall + vegetation + season",
}
p_values = {
    family: {name: moon_test(others, captures, family) for name, others in models.items()}
    for family in ["poisson", "quasipoisson"]
}
pd.DataFrame(p_values).round(5).rename_axis(columns="p-valeur de la lune (données simulées)")

# %% [markdown]
# La correction quasi-Poisson fait passer la p-valeur de 0,00012 à 0,099, et l'on pourrait croire l'affaire close. Mais la saison, **sans aucune correction**, la porte à 0,54. Pour départager les suspects, éliminons le premier : simulons des comptages qui suivent exactement la loi de Poisson, avec un effet de la saison et aucun de la lune.

# %% tags=["slide", "output-only"]
seasonal = vt.glm(f"anopheles ~ {models['Avec la saison']}", captures, family="poisson")
draws = np.random.default_rng(0).poisson(seasonal.fittedvalues, size=(100, n))
for name, others in models.items():
    tests = [moon_test(others, captures.assign(anopheles=counts), "poisson") for counts in draws]
    print(
        f"{name} : la lune est « significative » dans {np.sum(np.array(tests) < 0.05)} simulations sur 100"
    )

# %% [markdown] tags=["fragment"]
# Le coupable est la **saison** : certaines lunes tombent plus souvent à la saison des pluies, et en prennent l'effet à leur compte.

# %% [markdown]
# Sans la moindre surdispersion, le test se trompe encore la plupart du temps ; avec la saison, il revient près de son risque de 5 %. Vous pouvez voir le déséquilibre avec `pd.crosstab(captures["season"], captures["moon"])`. La correction n'avait fait qu'élargir la marge d'erreur autour d'une estimation **biaisée** : avec assez de captures, la lune serait redevenue significative. Complétez d'abord le modèle, corrigez ensuite ce qui reste.

# %% [markdown] tags=["slide"]
# ### Retour aux communes
#
# Données réelles : que reste-t-il du lien entre diplôme et visites ? `vt.effects` donne les rapports de taux et leurs intervalles.

# %% tags=["fragment"]
by_education = "visits ~ educ + offset(log(people))"
vt.effects(vt.glm(by_education, communes, family="quasipoisson"))

# %% [markdown]
# La dispersion vaut 30,5 : les communes diffèrent bien plus que ne le voudrait la loi de Poisson, dont les erreurs types étaient plus de cinq fois trop petites. L'intervalle du rapport de taux, de 0,83 à 1,004, contient 1, et la p-valeur est de 0,06. Les visites sont peut-être plus rares dans les communes plus diplômées ; ces données ne suffisent pas à l'établir.

# %% [markdown] tags=["slide"]
# ### Sélectionner par le QAIC
#
# Minimiser $D/\hat\varphi + 2d$ revient à minimiser $D + 2\hat\varphi\, d$ : c'est l'AIC, avec la pénalité `k=2 * phi`. Avec `family="quasipoisson"`, `vt.step` fait ce calcul.

# %% [markdown]
# De même, `k=np.log(n) * phi` donne le QBIC. **Le même $\hat\varphi$, celui du plus grand modèle, sert à tous les candidats**, sans quoi leurs critères ne seraient pas comparables.

# %% tags=["fragment", "output-only"]
families = {"AIC": "poisson", "QAIC": "quasipoisson", "BIC": "poisson", "QBIC": "quasipoisson"}
rows = {}
for criterion, family in families.items():
    terms = vt.step(scope, captures, family=family, criterion=criterion).terms
    kept = [term for term in terms if term in decoys]
    rows[criterion] = [len(terms) - len(kept), ", ".join(kept) or "aucun"]
pd.DataFrame(rows, index=["Utiles", "Leurres"]).T.rename_axis(columns="Données simulées")

# %% [markdown]
# Le QAIC ne garde plus qu'un leurre sur six. Le BIC n'en garde aucun cette fois, mais le widget a montré qu'il ne faut pas y compter ; le QBIC, plus sévère encore, perd une variable utile.
#
# La correction a deux limites. Elle suppose la variance **proportionnelle** à la moyenne ; or nos données ont été simulées avec une variance qui grandit plus vite, et un $\varphi$ unique n'en est qu'une approximation (section 10). Elle suppose aussi les lignes **indépendantes** ; or les captures d'une même maison ou d'un même village se ressemblent. La leçon 10 y reviendra.
#
# ### Exercice 9.7 · Sur des données réelles
#
# Sur `vietnam`, estimez la dispersion du modèle de Poisson complet ci-dessous, puis faites une sélection dans les deux sens par le **QAIC**, depuis le modèle nul. Quelles variables sont retenues ? Nous écartons le numéro de la commune, ainsi que les dépenses `lnhhexp`, qui peuvent inclure les visites à prédire.

# %%
visits_scope = "pharvis ~ . - lnhhexp - commune"
# <solution>
visits_full = vt.glm(visits_scope, vietnam, family="poisson")
dispersion = visits_full.pearson_chi2 / visits_full.df_resid
# </solution>
# <solution>
selected = vt.step(visits_scope, vietnam, family="poisson", k=2 * dispersion).terms
# </solution>
vt.exercise("9.7").check({"dispersion": dispersion, "selected": selected})

# %% [markdown] tags=["solution"]
# La dispersion approche 2 ; c'est elle qu'il faut prendre, et non le `phi` des moustiques, même s'il mène ici à la même liste. L'AIC garde les neuf variables ; le QAIC écarte `actdays`. Le quotient de la déviance par ses degrés de liberté, parfois utilisé à la place de $\hat\varphi$, est ici nettement plus petit : il n'est pas fiable quand la plupart des moyennes sont faibles.

# %% [markdown] tags=["slide"]
# ## 9. Oui ou non : la régression logistique
#
# Même recette quand $Y_i$ vaut 0 ou 1. Sa moyenne $\mu_i$ est la probabilité d'un 1.
#
# | Famille | Lien : $\eta =$ | Moyenne : $\mu =$ | Variance |
# |:--|:--|:--|:--|
# | `"gaussian"` | $\mu$ | $\eta$ | $\sigma^2$ |
# | `"poisson"` | $\ln\mu$ | $e^\eta$ | $\mu$ |
# | `"binomial"` | $\ln\frac{\mu}{1-\mu}$ | $\frac{1}{1+e^{-\eta}}$ | $\mu(1-\mu)$ |

# %% [markdown] tags=["fragment"]
# Le quotient $\mu/(1-\mu)$ est la **cote** (*odds*) : une probabilité de 3/4 donne une cote de 3 contre 1.

# %% [markdown]
# Son logarithme, le **logit**, parcourt tous les réels, si bien que n'importe quel $\eta$ donne une probabilité entre 0 et 1. Au Viêt Nam, la probabilité d'être assuré dépend-elle du niveau de diplôme ?

# %% tags=["slide"]
logistic = vt.glm("insurance ~ educ", vietnam, family="binomial")
print(f"Rapport de cotes : {np.exp(logistic.params['educ']):.2f}")
logistic

# %% tags=["slide", "output-only", "folded"]
observed = vietnam.groupby("educ")["insurance"].mean()
levels = np.linspace(0, 11, 100)

figure, axes = vt.figure(size=(7, 3.4))
axes.plot(levels, logistic.predict({"educ": levels}), label="Régression logistique")
axes.plot(observed.index, observed, "o", label="Proportion observée")
axes.set(xlabel="Niveau de diplôme", ylabel="Probabilité d'être assuré", ylim=(0, 1))
axes.legend(frameon=False)
figure

# %% [markdown]
# La courbe, un début de S, suit bien les proportions observées (les deux derniers niveaux comptent très peu de personnes). Ici, $e^{\alpha}$ est un **rapport de cotes** (*odds ratio*) : chaque niveau de diplôme multiplie par 1,38 la **cote** d'être assuré, et non sa probabilité.
#
# Comme $\mathbb{P}(Y_i = y_i) = \mu_i^{y_i}(1-\mu_i)^{1-y_i}$, la log-vraisemblance est
#
# $$\ln L = \sum_{i=1}^n \bigl[y_i \ln\mu_i + (1-y_i)\ln(1-\mu_i)\bigr] = \sum_{i=1}^n \bigl[y_i\,\eta_i - \ln(1 + e^{\eta_i})\bigr].$$
#
# En dérivant, on retrouve $X^\top(y - \mu)$, puis $-X^\top W X$, où $W$ porte cette fois les $\mu_i(1-\mu_i)$ : dans les deux modèles, **les poids sont les variances**. Le modèle saturé donne ici la probabilité 1 à chaque observation, donc $D = -2\ln L$. Tests et sélection suivent, sans rien de neuf.

# %% tags=["slide"]
insurance_scope = "insurance ~ age + sex + married + educ + injury"
vt.step(insurance_scope, vietnam, family="binomial", criterion="BIC")

# %% [markdown]
# Le diplôme entre le premier, et de loin ; seule la blessure (`injury`) est écartée.
#
# Deux pièges sont à connaître. D'abord, si une variable sépare parfaitement les 0 des 1, la vraisemblance n'a pas de maximum et le coefficient part à l'infini ; `vt.glm` signale cette **séparation**. Une pénalité ridge ou Lasso (leçon 8), retranchée à $\ln L$, garde alors les coefficients finis.
#
# Ensuite, $\hat\varphi$ ne vous préviendra de rien : la moyenne d'une réponse 0/1 fixe sa variance. Cela ne rend pas les lignes indépendantes pour autant. Ici, les personnes viennent de 194 communes, et l'on s'assure beaucoup plus dans certaines que dans d'autres.

# %% [markdown] tags=["slide"]
# ### Des lignes qui se ressemblent
#
# Deux voisins apportent moins d'information que deux inconnus. Avec `groups`, l'erreur type se mesure sur les écarts **entre communes**.

# %% tags=["fragment"]
by_commune = vt.glm("insurance ~ educ", vietnam, family="binomial", groups="commune")
pd.DataFrame({"Par personne": logistic.bse, "Par commune": by_commune.bse}).round(4)

# %% [markdown]
# L'erreur type de `educ` **triple**, de 0,0081 à 0,0243 : c'est l'erreur type *robuste aux groupes*. Le coefficient ne bouge pas, et le lien reste très net, mais le premier tableau en exagérait la précision. Le BIC ci-dessus, qui compte 27 765 observations indépendantes, est trop indulgent pour la même raison. Avant de lire une p-valeur, demandez-vous toujours comment les lignes ont été recueillies.
#
# ### Exercice 9.8 · Newton pour la régression logistique
#
# Écrivez `logistic_newton(X, y, steps)`, qui part de $\theta = 0$, fait exactement `steps` pas de Newton et renvoie $\theta$. La matrice `X` contient déjà la colonne de 1 ; `np.zeros(X.shape[1])` donne un zéro par colonne. Adaptez la boucle de la section 4.


# %%
def logistic_newton(X, y, steps):
    # <solution>
    theta = np.zeros(X.shape[1])
    for _ in range(steps):
        mu = 1 / (1 + np.exp(-X @ theta))
        curvature = X.T @ np.diag(mu * (1 - mu)) @ X
        theta = theta + np.linalg.solve(curvature, X.T @ (y - mu))
    return theta
    # </solution>


vt.exercise("9.8").check(logistic_newton)

# %% [markdown] tags=["solution"]
# Deux lignes changent dans la boucle : la moyenne et les poids. Sur de grandes données, écrivez `(X.T * weights) @ X` : le résultat est le même, sans construire une matrice $n \times n$.

# %% [markdown] tags=["slide"]
# ## 10. La loi binomiale négative
#
# Chaque nuit a sa chance : multiplions $\mu$ par un facteur aléatoire de moyenne 1 et de variance $1/\theta$ (de loi gamma), puis comptons. Alors
#
# $$\mathbb{E}(Y) = \mu, \qquad \mathrm{Var}(Y) = \mu + \frac{\mu^2}{\theta}.$$
#
# Plus $\theta$ est **petit**, plus la surdispersion est forte.

# %% [markdown]
# Ce $\theta$ est un seul nombre, à ne pas confondre avec le vecteur des coefficients : c'est son nom dans R. Quand il tend vers l'infini, on retrouve la loi de Poisson. À la différence de la correction quasi-Poisson, nous avons ici une vraie loi, donc une vraisemblance, un AIC, et la probabilité de chaque comptage. Celle d'un zéro est
#
# $$\mathbb{P}(Y = 0) = \left(\frac{\theta}{\theta + \mu}\right)^{\theta},$$
#
# toujours supérieure au $e^{-\mu}$ de Poisson. On estime $\theta$ par maximum de vraisemblance, avec les coefficients, et l'AIC le compte comme un paramètre de plus.

# %% tags=["slide"]
negative_binomial = vt.glm(scope, captures, family="negbin")  # données simulées
print(f"θ = {negative_binomial.theta:.2f}")
print(
    f"AIC : {vt.aic(full):.0f} pour Poisson, {vt.aic(negative_binomial):.0f} pour la binomiale négative"
)

# %% [markdown]
# Un seul paramètre de plus fait baisser l'AIC de plus de 400 : la loi de Poisson est hors jeu. Les données ont été simulées avec $\theta = 2$ ; l'estimation, 1,34, est plus basse parce qu'elle absorbe aussi les écarts entre villages et entre maisons, absents du modèle. La sélection se fait comme d'habitude, en réestimant $\theta$ pour chaque candidat.

# %% tags=["slide", "output-only"]
vt.step(scope, captures, family="negbin")

# %% [markdown]
# Les six variables utiles sont retenues, et cette fois aucun leurre. N'en faites pas une règle : l'AIC en laisse toujours passer environ un sur six. Entre les deux remèdes, choisissez selon la question. La correction quasi-Poisson suffit pour estimer des effets sur la moyenne ; pour prévoir la **répartition** des comptages, il faut une loi.
#
# ### Exercice 9.9 · Combien de personnes ne viennent jamais ?
#
# Sur les données réelles `vietnam`, ajustez le modèle binomial négatif `zero_formula` ci-dessous. Quelle proportion de personnes **sans aucune visite** prévoit-il ? Chaque personne a sa propre moyenne $\hat\mu_i$. Donnez la proportion sans l'arrondir, puis comparez-la à celle que l'on observe, et à celle que prévoit le même modèle avec la loi de Poisson.

# %%
zero_formula = "pharvis ~ illness + illdays + insurance"
# <solution>
visits_model = vt.glm(zero_formula, vietnam, family="negbin")
shape, visit_means = visits_model.theta, visits_model.fittedvalues
zero_share = np.mean((shape / (shape + visit_means)) ** shape)
# </solution>
vt.exercise("9.9").check(zero_share)

# %% [markdown] tags=["solution"]
# On calcule la probabilité d'un zéro pour chaque personne, **puis** la moyenne. La binomiale négative prévoit 76 % de personnes sans visite, pour 74 % observés ; la loi de Poisson n'en prévoit que 67 %. Un « excès de zéros » n'est souvent que de la surdispersion.

# %% [markdown] tags=["slide"]
# ## À retenir
#
# - Pour un comptage : loi de Poisson, lien logarithmique. $e^{\alpha_j}$ **multiplie** la moyenne.
# - Une exposition entre par son logarithme, en **offset**.
# - La **déviance** remplace la SCR.
# - Une interaction exige ses deux variables.
# - Estimez toujours $\varphi$ : la **surdispersion** fait retenir trop de variables.
# - La corriger ne remplace ni une variable oubliée, ni des groupes ignorés.
# - La régression logistique suit la même recette.

# %% [markdown]
# ## L'équivalent en R
#
# ```r
# anopheles <- read.csv("datasets/anopheles.csv", stringsAsFactors = TRUE)  # données simulées
# vietnam <- read.csv("datasets/vietnam.csv", stringsAsFactors = TRUE)
#
# modele <- glm(anopheles ~ rainfall + vegetation, family = poisson, data = anopheles)
# exp(coef(modele))                                  # rapports de taux
# predict(modele, data.frame(rainfall = 5, vegetation = "dense"), type = "response")
# lune <- update(modele, . ~ . + moon)
# anova(modele, lune, test = "Chisq")                # rapport de vraisemblance
#
# # Offset
# vietnam$people <- 1
# communes <- aggregate(cbind(pharvis, people, insurance) ~ commune, vietnam, sum)
# glm(pharvis ~ I(insurance / people) + offset(log(people)), family = poisson, data = communes)
#
# # Surdispersion et QAIC
# complet <- glm(anopheles ~ season + rainfall + soil + watercourse + rainy_days * vegetation +
#                  temperature + moon + bednet + repellent + containers + works,
#                family = poisson, data = anopheles)
# phi <- sum(residuals(complet, type = "pearson")^2) / df.residual(complet)
# step(update(complet, . ~ 1), scope = formula(complet), k = 2 * phi, trace = FALSE)
# summary(update(complet, family = quasipoisson))    # erreurs types corrigées
#
# assurance <- glm(insurance ~ educ, family = binomial, data = vietnam)
# sqrt(diag(sandwich::vcovCL(assurance, cluster = ~commune)))   # erreurs types par commune
#
# # Binomiale négative
# negative <- MASS::glm.nb(formula(complet), data = anopheles)
# MASS::stepAIC(negative, trace = FALSE)
# ```
#
# Trois pièges. Sans `family`, `glm` ajuste un modèle gaussien. Sans `type = "response"`, `predict` renvoie $\hat\eta$, et non $\hat\mu$ comme en Python. Enfin, le `step` de R refuse la famille `quasipoisson`, qui n'a pas d'AIC : gardez `poisson` et changez `k`.
#
# ## Quiz

# %%
vt.quiz("9")
