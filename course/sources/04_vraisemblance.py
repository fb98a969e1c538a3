# %% [markdown] tags=["slide"]
# # Leçon 4 · La vraisemblance
#
# **Objectifs.** À la fin de cette leçon, vous saurez :
#
# - expliquer ce que mesure une vraisemblance ;
# - établir la log-vraisemblance du modèle linéaire ;
# - retrouver son maximum, pour les coefficients et pour $\sigma^2$ ;
# - dire pourquoi elle ne suffit pas à choisir un modèle.

# %% [markdown]
# **Prérequis :** le modèle linéaire et la SCR (leçons 1 à 3), la loi normale, la dérivée de $\ln$. **Durée :** 90 minutes.
#
# La leçon 3 comparait les modèles par leur $R^2$ ajusté. Les deux critères les plus employés, l'AIC et le BIC, reposent sur une autre idée, qui sert dans toute la statistique : la vraisemblance. Nous la construisons ici en partant de cinq nombres.

# %%
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy.optimize import minimize
from scipy.stats import norm

import varsel_teach as vt
from varsel_teach.widgets.derivation import Derivation
from varsel_teach.widgets.likelihood import LikelihoodExplorer

immuno = vt.load_data("immuno")  # données reconstruites : voir la leçon 1
cement = vt.load_data("cement")

# %% [markdown] tags=["slide"]
# ## 1. D'où viennent ces mesures ?
#
# Cinq valeurs d'IFNg (données reconstruites), trois lois normales. **Laquelle a le plus vraisemblablement produit ces valeurs ?**

# %%
sample = immuno["IFNg"].head(5).to_numpy()

# %% tags=["fragment", "folded"]
# Le dessin des trois lois.
grid = np.linspace(7, 13.5, 651)

figure, axes = vt.figure(1, 3, size=(10, 2.8), sharey=True, notes=immuno.attrs.get("label", ""))
for panel, mu in zip(axes, [9, 10, 11], strict=True):  # un panneau par moyenne
    panel.plot(grid, norm.pdf(grid, loc=mu, scale=0.7))
    panel.vlines(sample, 0, norm.pdf(sample, loc=mu, scale=0.7), color="#d55e00")
    panel.plot(sample, np.zeros(5), "ko", markersize=4)
    panel.set(title=f"μ = {mu}, σ = 0.7", xlabel="IFNg")
axes[0].set_ylabel("Densité")
figure

# %% [markdown]
# Vous avez sans doute écarté celle de gauche : deux des mesures (les points noirs) tombent là où la cloche est presque à zéro. Ce n'est pas impossible, mais ce serait une drôle de coïncidence. Au centre, aucune mesure n'est surprenante : tous les traits orange ont une bonne hauteur.
#
# Vous venez de raisonner par **maximum de vraisemblance** : entre plusieurs explications, on préfère celle qui rend les données observées les moins surprenantes. Il reste à en faire un calcul.

# %% [markdown] tags=["slide"]
# ### La densité d'une observation
#
# Si $Y \sim \mathcal{N}(\mu, \sigma^2)$, la hauteur de la cloche en $y$ est la **densité**
#
# $$f(y;\, \mu, \sigma^2) = \frac{1}{\sqrt{2\pi\sigma^2}}\, \exp\left(-\frac{(y-\mu)^2}{2\sigma^2}\right).$$

# %% [markdown]
# L'exponentielle vaut 1 quand $y = \mu$ et s'effondre quand $y$ s'en éloigne de plusieurs $\sigma$. Le facteur qui la précède ramène l'aire sous la cloche à 1 : une cloche large est donc basse, une cloche étroite est haute.
#
# Calculons les cinq traits du panneau central, avec la formule puis avec `norm.pdf`, le `dnorm` de Python : `loc` est la moyenne et `scale` l'**écart type**. Comme dans R, une opération sur un tableau s'applique à chacune de ses valeurs ; la puissance s'écrit `**`.

# %% tags=["fragment"]
mu, sigma = 10, 0.7
bell = np.exp(-((sample - mu) ** 2) / (2 * sigma**2))
by_hand = bell / np.sqrt(2 * np.pi * sigma**2)
print("Mesures  :", sample.round(2), "(données reconstruites)")
print("Formule  :", by_hand.round(3))
print("norm.pdf :", norm.pdf(sample, loc=mu, scale=sigma).round(3))

# %% [markdown]
# Les deux calculs concordent. La mesure 9,93, toute proche de $\mu$, a la plus forte densité (0,567).
#
# ### Exercice 4.1 · Une densité
#
# Soit $Y \sim \mathcal{N}(10,\ 1/25)$. Calculez sa densité en $y = 10{,}1$. Le résultat vous étonne-t-il ?

# %%
y_observed = 10.1
# <solution>
density = norm.pdf(y_observed, loc=10, scale=np.sqrt(1 / 25))
# </solution>
vt.exercise("4.1").check(density)

# %% [markdown] tags=["solution"]
# La notation $\mathcal{N}(\mu, \sigma^2)$ donne la variance, alors que `scale` attend l'écart type, ici $1/5$. Le résultat dépasse 1, et c'est permis : **une densité n'est pas une probabilité**. Les probabilités sont les aires sous la courbe.

# %% [markdown] tags=["slide"]
# ## 2. Une note pour tout l'échantillon
#
# Pour des observations **indépendantes**, la **vraisemblance** est le produit des densités :
#
# $$L(\mu, \sigma^2) = \prod_{i=1}^n f(y_i;\, \mu, \sigma^2).$$
#
# Les données $y_1, \dots, y_n$ sont fixées : **ce sont les paramètres qui varient.**

# %% [markdown]
# Pourquoi un produit ? Pour la même raison que deux dés donnent un double six avec la probabilité $\frac16 \times \frac16$ : l'indépendance. Un produit est un juge sévère, car un seul facteur proche de zéro suffit à le ruiner. La lettre $L$ vient de l'anglais *likelihood*.


# %% tags=["slide"]
def likelihood(mu):
    return np.prod(norm.pdf(sample, loc=mu, scale=0.7))


for mu in (9, 10, 11):  # sur les cinq valeurs reconstruites
    print(f"L({mu}) = {likelihood(mu):.7f}")

# %% [markdown]
# Le calcul confirme l'œil : $\mu = 10$ l'emporte. Ces nombres sont tous petits, et aucun n'a de sens isolément ; en particulier, $L(10)$ n'est **pas** la probabilité que $\mu$ vaille 10. Une vraisemblance ne sert qu'à être comparée à une autre, sur les mêmes données.
#
# ### Exercice 4.2 · Comparer deux explications
#
# Toujours avec $\sigma = 0{,}7$, combien de fois $\mu = 10{,}5$ est-elle plus vraisemblable que $\mu = 9{,}5$ ?

# %%
first_mu, second_mu = 10.5, 9.5
# <solution>
ratio = likelihood(first_mu) / likelihood(second_mu)
# </solution>
vt.exercise("4.2").check(ratio)

# %% [markdown] tags=["solution"]
# Ce quotient s'appelle un **rapport de vraisemblance**. La petitesse des deux termes n'a aucune importance : seul leur rapport compte.

# %% [markdown] tags=["slide"]
# ### Le maximum de vraisemblance
#
# > L'**estimateur du maximum de vraisemblance** (MLE, *maximum likelihood estimator*) est la valeur des paramètres qui rend $L$ la plus grande.

# %% [markdown]
# Pourquoi s'en tenir à trois candidates ? Essayons 251 valeurs régulièrement espacées, que fournit `np.linspace`, comme `seq` ; `argmax` donne la position de la plus grande vraisemblance, comme `which.max` dans R. Nous traçons aussi $\ln L$, qui va nous servir.

# %%
candidates = np.linspace(9, 11.5, 251)
curve = np.array([likelihood(mu) for mu in candidates])
best_mu = candidates[curve.argmax()]
print(f"Maximum en μ = {best_mu:.2f} ; moyenne des cinq mesures : {sample.mean():.2f}")

# %% tags=["fragment", "folded"]
# Le dessin de L et de ln L.
figure, axes = vt.figure(1, 2, size=(9, 2.8), notes=immuno.attrs.get("label", ""))
for panel, values, name in zip(axes, [curve, np.log(curve)], ["L", "ln L"], strict=True):
    panel.plot(candidates, values)
    panel.axvline(best_mu, color="grey", linestyle="--")
    panel.set(xlabel="μ", ylabel=name)
figure

# %% [markdown]
# Le sommet est à la moyenne des mesures : le principe retrouve tout seul l'estimateur que vous auriez choisi. Et les deux courbes, de formes très différentes, culminent **au même endroit**.

# %% [markdown] tags=["slide"]
# ## 3. Pourquoi passer au logarithme ?
#
# 1. $\ln$ est **strictement croissante** : $L$ et $\ln L$ sont maximales pour les mêmes paramètres.
# 2. Elle change le produit en **somme**, facile à dériver : $\ln(ab) = \ln a + \ln b$.
# 3. Sans elle, **l'ordinateur échoue**.

# %% [markdown]
# Vérifions ce dernier point sur 1 000 valeurs simulées selon la loi $\mathcal{N}(0, 1)$. `default_rng(4)` crée un générateur aléatoire de graine 4, comme `set.seed(4)` ; `big[:size]` prend les `size` premières valeurs ; `norm.logpdf` donne directement le logarithme de la densité.

# %% tags=["slide"]
big = np.random.default_rng(4).normal(size=1000)  # données simulées
for size in (10, 100, 500, 1000):
    product = np.prod(norm.pdf(big[:size]))
    total = np.sum(norm.logpdf(big[:size]))
    print(f"n = {size:4}   L = {product:9.3g}   ln L = {total:7.1f}")

# %% [markdown]
# Avec 1 000 observations, Python annonce $L = 0$, ce qui est faux : aucun facteur n'est nul. Mais un nombre à virgule flottante ne descend pas sous $10^{-324}$ environ, et tout ce qui est plus petit est arrondi à zéro, sans avertissement. C'est un **dépassement par le bas** (*underflow*). Tous les paramètres obtiendraient la même note ! La **log-vraisemblance** $\ln L$, elle, reste un nombre ordinaire.
#
# Elle est souvent négative : $-50$ est alors **meilleur** que $-60$. Et un rapport devient un écart : gagner 1 en $\ln L$, c'est multiplier $L$ par $e$, soit presque 3.
#
# ### Exercice 4.3 · Trouvez l'erreur
#
# Une camarade veut la log-vraisemblance des valeurs simulées `big` sous la loi $\mathcal{N}(0, 4)$. Elle obtient `-inf` :
#
# ```python
# log_l = np.log(np.prod(norm.pdf(big, loc=0, scale=4)))
# ```
#
# Sa ligne contient **deux** erreurs. Corrigez-les.

# %%
# <solution>
log_l = np.sum(norm.logpdf(big, loc=0, scale=2))
# </solution>
vt.exercise("4.3").check(log_l)

# %% [markdown] tags=["solution"]
# Le logarithme arrive trop tard : le produit vaut déjà zéro. Il faut prendre les logarithmes **d'abord**, puis les additionner. Et une variance de 4 correspond à `scale=2`.

# %% [markdown] tags=["slide"]
# ## 4. La vraisemblance du modèle linéaire
#
# $$Y_i = \underbrace{\beta + \alpha_1 x_{1,i} + \dots + \alpha_p x_{p,i}}_{\mu_i} + E_i, \qquad E_i \sim \mathcal{N}(0, \sigma^2).$$
#
# Les erreurs sont indépendantes, et $Y_i \sim \mathcal{N}(\mu_i, \sigma^2)$ : **chaque observation a sa propre cloche**, centrée sur la prédiction $\mu_i$. Toutes ont la même largeur.

# %% [markdown]
# Rien d'autre ne change : on mesure la hauteur de chaque cloche à l'endroit de son observation, et l'on multiplie. Pour le voir, prenons un petit jeu de données réelles, `cement` : la chaleur `y` dégagée par 13 ciments, selon la proportion `x1` d'un de leurs constituants. Il y a trois paramètres : $\beta$, $\alpha$ et $\sigma$.
#
# ### Prédisez, puis essayez
#
# À gauche, les cloches sont couchées le long de la droite, et $L$ est le produit des longueurs des traits orange. À droite, chaque point du plan représente une droite $(\beta, \alpha)$ ; les courbes de niveau de $\ln L$ se lisent comme celles d'une carte de randonnée.

# %% [markdown] tags=["slide"]
# 1. Sans toucher à $\sigma$, approchez-vous du sommet. Quand $\ln L$ monte, que fait la somme des carrés des écarts à la droite ?
# 2. Cliquez sur **Aller au maximum**. Une cloche plus étroite est plus haute : gagnerez-vous encore en diminuant $\sigma$ ? Et en l'augmentant ?
# 3. Quand $\sigma$ change, le sommet de la carte se déplace-t-il ?

# %% tags=["slide", "output-only"]
LikelihoodExplorer("y ~ x1", cement)

# %% [markdown]
# Trois constats, que nous allons démontrer.
#
# 1. À $\sigma$ fixé, $\ln L$ monte exactement quand la somme des carrés descend.
# 2. Le bon $\sigma$ est un compromis. Trop petit, il laisse les points éloignés hors de leur cloche ; trop grand, il aplatit toutes les cloches.
# 3. Les courbes de niveau se resserrent ou s'écartent, mais leur centre ne bouge pas : la meilleure droite ne dépend pas de $\sigma$.

# %% [markdown] tags=["slide"]
# ### Le calcul, ligne à ligne
#
# Quatre règles suffisent :
#
# $$\ln(ab) = \ln a + \ln b, \qquad \ln e^u = u,$$
#
# $$\ln\frac1a = -\ln a, \qquad \ln\sqrt a = \frac12 \ln a.$$

# %% [markdown]
# Prenez un crayon. Le widget annonce l'argument de la ligne à venir : écrivez-la **avant** de cliquer sur **Suivant**.

# %% tags=["slide", "folded"]
# Le texte des formules.
Derivation(
    "Du produit à la somme",
    [
        (r"\ln L = \ln \prod_{i=1}^n f(y_i;\, \mu_i, \sigma^2)", "Les observations sont indépendantes."),
        (r"= \sum_{i=1}^n \ln f(y_i;\, \mu_i, \sigma^2)", "Le logarithme d'un produit est la somme des logarithmes."),
        (r"= \sum_{i=1}^n \ln\left[\frac{1}{\sqrt{2\pi\sigma^2}} \exp\left(-\frac{(y_i-\mu_i)^2}{2\sigma^2}\right)\right]", "On écrit la densité gaussienne."),
        (r"= \sum_{i=1}^n \left[\ln\frac{1}{\sqrt{2\pi\sigma^2}} + \ln\exp\left(-\frac{(y_i-\mu_i)^2}{2\sigma^2}\right)\right]", "Encore un produit, de deux facteurs cette fois."),
    ],
)  # fmt: skip

# %% [markdown]
# Le produit a disparu. Il reste à simplifier chacun des deux termes du crochet.

# %% tags=["slide", "folded"]
# Le texte des formules.
Derivation(
    "De la somme aux carrés",
    [
        (r"\ln L = \sum_{i=1}^n \left[-\ln\sqrt{2\pi\sigma^2} - \frac{(y_i-\mu_i)^2}{2\sigma^2}\right]", "ln(1/a) = −ln a, et ln annule exp."),
        (r"= -n \ln\sqrt{2\pi\sigma^2} - \frac{1}{2\sigma^2} \sum_{i=1}^n (y_i-\mu_i)^2", "Le premier terme ne dépend pas de i : il est compté n fois. Dans le second, on factorise."),
        (r"= -\frac{n}{2} \ln(2\pi\sigma^2) - \frac{1}{2\sigma^2} \sum_{i=1}^n (y_i-\mu_i)^2", "Le logarithme d'une racine est la moitié du logarithme."),
    ],
)  # fmt: skip

# %% [markdown] tags=["slide"]
# ### La log-vraisemblance du modèle linéaire
#
# En remplaçant $\mu_i$ par sa valeur :
#
# $$\boxed{\ln L = -\frac n2 \ln(2\pi\sigma^2) - \frac{Q}{2\sigma^2}}$$
#
# $$Q = \sum_{i=1}^n \left[y_i - (\beta + \alpha_1 x_{1,i} + \dots + \alpha_p x_{p,i})\right]^2.$$

# %% [markdown]
# > **Si vous avez le polycopié.** Il note $SCR(M_{p+1})$ cette somme, quels que soient les coefficients. Nous l'appelons $Q$, et réservons le nom de SCR à son minimum. Son $\log$ et son $\ln$ désignent tous deux le logarithme népérien.
#
# ### Exercice 4.4 · Programmez la formule
#
# Écrivez `log_likelihood(y, x, beta, alpha, variance)`, qui renvoie $\ln L$ pour une régression simple. `y` et `x` sont deux colonnes de même longueur, et `variance` est $\sigma^2$. Utilisez la formule encadrée, sans `norm`. Votre fonction sera essayée sur d'autres données.


# %%
def log_likelihood(y, x, beta, alpha, variance):
    # <solution>
    squares = np.sum((y - (beta + alpha * x)) ** 2)
    return -len(y) / 2 * np.log(2 * np.pi * variance) - squares / (2 * variance)
    # </solution>


vt.exercise("4.4").check(log_likelihood)

# %% [markdown] tags=["solution"]
# Les données n'interviennent que par leur nombre et par la somme des carrés. Attention aux parenthèses : `squares / 2 * variance` multiplierait par la variance.

# %% [markdown] tags=["slide"]
# ## 5. On retrouve les moindres carrés
#
# Dans $\ln L$, les coefficients n'apparaissent que dans $Q$, précédée d'un **signe moins**. Quel que soit $\sigma^2$, maximiser $\ln L$ revient donc à minimiser $Q$.

# %% [markdown] tags=["fragment"]
# > **Théorème.** Dans le modèle linéaire gaussien, les estimateurs du maximum de vraisemblance $\hat\beta, \hat\alpha_1, \dots, \hat\alpha_p$ sont ceux des **moindres carrés**.

# %% [markdown]
# Le minimum de $Q$ est la somme des carrés des résidus, $SCR(M_{p+1})$, que nous abrégeons en $SCR$. Voilà d'où viennent les *carrés* : du $(y-\mu)^2$ de la densité gaussienne. Une autre loi des erreurs donnerait une autre méthode.
#
# ### Le maximum, par tâtonnements
#
# Mettons le théorème à l'épreuve sur `cement`, avec un algorithme qui ignore tout des moindres carrés. `minimize`, l'équivalent d'`optim` dans R, part d'un point et tâtonne jusqu'à un minimum. Comme il ne sait que minimiser, on lui donne $-\ln L$. Les trois paramètres lui sont passés dans une seule liste, et `bounds` leur fixe des bornes (`None` : pas de borne) pour que la variance reste positive.


# %% tags=["slide"]
def minus_log_likelihood(parameters):
    beta, alpha, variance = parameters
    means = beta + alpha * cement["x1"]
    return -np.sum(norm.logpdf(cement["y"], means, np.sqrt(variance)))


start, bounds = [90, 1, 200], [(None, None), (None, None), (0.001, None)]
optimum = minimize(minus_log_likelihood, start, method="Nelder-Mead", bounds=bounds)
print("β, α, σ² :", optimum.x.round(2))

# %% [markdown]
# `optimum.x` contient les paramètres trouvés. Comparons avec `smf.ols`. Ses coefficients sont dans `params`, et son estimation de $\sigma^2$ dans `scale` (qui, dans statsmodels, est une variance). Dans une liste, `*line.params` déplie les deux coefficients.

# %% tags=["slide", "output-only"]
line = smf.ols("y ~ x1", cement).fit()
pd.DataFrame(
    {"Maximum de vraisemblance": optimum.x, "smf.ols": [*line.params, line.scale]},
    index=["β", "α", "σ²"],
).round(2)

# %% [markdown] tags=["fragment"]
# Même constante, même pente : le théorème tient. Mais les variances diffèrent nettement, 97,36 contre 115,06. **L'algorithme se serait-il trompé ?**

# %% [markdown] tags=["slide"]
# ## 6. Et la variance ?
#
# Fixons les coefficients à leur optimum : $Q = SCR$. Il reste une fonction d'une seule variable, $v = \sigma^2$ :
#
# $$g(v) = -\frac n2 \ln(2\pi v) - \frac{SCR}{2v}.$$
#
# Quand $v$ grandit, le premier terme baisse et le second monte : voilà le compromis. **Où la dérivée s'annule-t-elle ?**

# %% tags=["slide", "folded"]
# Le texte des formules.
Derivation(
    "Le maximum en σ²",
    [
        (r"g(v) = -\frac{n}{2}\ln(2\pi) - \frac{n}{2}\ln v - \frac{SCR}{2v}", "On isole ln v."),
        (r"g'(v) = -\frac{n}{2v} + \frac{SCR}{2v^2}", "On dérive. La dérivée de ln v est 1/v ; celle de 1/v est −1/v²."),
        (r"g'(v) = \frac{n}{2v^2}\left(\frac{SCR}{n} - v\right)", "On factorise pour lire le signe."),
        (r"\hat\sigma^2_{\text{MLE}} = \frac{SCR}{n}", "Le maximum est là où g′ passe du positif au négatif."),
    ],
)  # fmt: skip

# %% [markdown] tags=["slide"]
# ### Deux estimateurs de $\sigma^2$
#
# $$\hat\sigma^2_{\text{MLE}} = \frac{SCR}{n} \qquad\qquad \hat\sigma^2_{\text{sans biais}} = \frac{SCR}{n-p-1}$$

# %% tags=["fragment"]
print(f"SCR / 13 = {line.ssr / 13:.2f}     SCR / 11 = {line.ssr / 11:.2f}")

# %% [markdown]
# Ce sont nos deux nombres : personne ne s'est trompé. `smf.ols`, comme `lm` dans R, utilise le second estimateur.
#
# ### Exercice 4.5 · La variance la plus vraisemblable
#
# `swiss` décrit la fécondité de 47 provinces suisses vers 1888. Donnez l'estimation de $\sigma^2$ par le maximum de vraisemblance dans le modèle `Fertility ~ Education + Catholic`.

# %%
swiss = vt.load_data("swiss")
# <solution>
swiss_fit = smf.ols("Fertility ~ Education + Catholic", swiss).fit()
variance_mle = swiss_fit.ssr / len(swiss)
# </solution>
vt.exercise("4.5").check(variance_mle)

# %% [markdown] tags=["solution"]
# On divise par $n = 47$. L'attribut `scale` divise par $47 - 3 = 44$ et donne un peu plus.

# %% [markdown] tags=["slide"]
# ### Lequel vise juste ?
#
# Un estimateur est **sans biais** s'il tombe sur la vraie valeur **en moyenne**, quand on répète l'expérience.
#
# Simulons 2 000 échantillons avec $n = 20$, $p = 5$ et $\sigma^2 = 4$. Que vaudra en moyenne $SCR/n$ ?

# %% [markdown]
# Sur des données simulées, nous connaissons la vérité. La matrice `X` contient une colonne de 1, pour la constante, et cinq variables ; tous les vrais coefficients valent 1. `@` est le produit matriciel (`%*%` dans R), et `np.linalg.lstsq` calcule les moindres carrés sans passer par une formule, ce qui est bien plus rapide. Dans la boucle, `_` nomme un compteur dont on ne se sert pas.

# %% tags=["fragment", "output-only"]
generator = np.random.default_rng(0)
X = np.column_stack([np.ones(20), generator.normal(size=(20, 5))])
sums = []
for _ in range(2000):
    y = X @ np.ones(6) + generator.normal(scale=2, size=20)  # données simulées
    coefficients = np.linalg.lstsq(X, y)[0]
    sums.append(np.sum((y - X @ coefficients) ** 2))

estimates = pd.DataFrame({"SCR / n": np.array(sums) / 20, "SCR / (n − p − 1)": np.array(sums) / 14})
estimates.mean().round(2).to_frame("Moyenne (données simulées)")

# %% tags=["slide", "folded"]
# Les histogrammes des deux estimateurs.
figure, axes = vt.figure(1, 2, size=(9, 3.2), sharey=True, notes="Données simulées.")
for panel, name in zip(axes, estimates, strict=True):
    panel.hist(estimates[name], bins=np.linspace(0, 11, 45), alpha=0.6)
    panel.axvline(4, color="black", label="Vraie variance")
    panel.axvline(estimates[name].mean(), color="#d55e00", linestyle="--", label="Moyenne")
    panel.set(title=name, xlabel="Estimation de σ²")
axes[0].set_ylabel("Échantillons")
axes[0].legend(frameon=False)
figure

# %% [markdown]
# Les deux estimateurs varient beaucoup d'un échantillon à l'autre, mais celui de droite est centré sur 4, alors que le MLE vise trop bas. La raison est simple : les coefficients sont choisis pour coller à **ces** points. Le modèle ajusté en est donc plus proche que le vrai modèle, et les résidus sont, dans l'ensemble, plus petits que les vraies erreurs.

# %% [markdown] tags=["slide"]
# ### Le MLE de $\sigma^2$ est biaisé
#
# Chaque coefficient estimé retire en moyenne $\sigma^2$ à la somme des carrés. On admet que $\mathbb{E}(SCR) = (n-p-1)\,\sigma^2$, d'où
#
# $$\mathbb{E}\left(\hat\sigma^2_{\text{MLE}}\right) = \frac{n-p-1}{n}\,\sigma^2 < \sigma^2.$$
#
# Le biais s'efface quand $n$ grandit, et **s'aggrave avec le nombre de variables**.

# %% [markdown]
# Dans notre simulation, la formule prévoit $\frac{14}{20} \times 4 = 2{,}8$ : c'est, au hasard des tirages près, ce que nous avons trouvé.
#
# ### Exercice 4.6 · Prévoir le biais
#
# Sans simuler : avec 30 observations, 11 variables explicatives et une vraie variance de 9, que vaut en moyenne l'estimateur du maximum de vraisemblance de $\sigma^2$ ?

# %%
# <solution>
expected_variance = (30 - 11 - 1) / 30 * 9
# </solution>
vt.exercise("4.6").check(expected_variance)

# %% [markdown] tags=["solution"]
# Il y a 12 coefficients avec la constante. Le MLE ne voit en moyenne que 60 % de la variance : un gros modèle se croit bien plus précis qu'il ne l'est.

# %% [markdown] tags=["slide"]
# ## 7. La hauteur du sommet
#
# Nous savons **où** est le maximum. Sa **valeur** va servir de note au modèle tout entier. Reportons donc dans $\ln L$ ce que nous avons trouvé :
#
# $$Q = SCR, \qquad \sigma^2 = \frac{SCR}{n}.$$

# %% tags=["slide", "folded"]
# Le texte des formules.
Derivation(
    "La log-vraisemblance maximale",
    [
        (r"\ln L = -\frac{n}{2}\ln(2\pi\sigma^2) - \frac{Q}{2\sigma^2}", "La formule de la section 4."),
        (r"\ln L_{\text{max}} = -\frac{n}{2}\ln\left(2\pi\frac{SCR}{n}\right) - \frac{SCR}{2\,SCR/n}", "Au sommet, Q vaut SCR et σ² vaut SCR/n."),
        (r"= -\frac{n}{2}\ln\left(2\pi\frac{SCR}{n}\right) - \frac{n}{2}", "La SCR se simplifie dans le second terme."),
        (r"= -\frac{n}{2}\ln\frac{SCR}{n} - \frac{n}{2}\ln(2\pi) - \frac{n}{2}", "Le logarithme d'un produit, une dernière fois."),
        (r"= -\frac{n}{2}\ln\frac{SCR}{n} - \frac{n}{2}(1 + \ln(2\pi))", "On regroupe ce qui ne dépend pas du modèle."),
    ],
)  # fmt: skip

# %% [markdown] tags=["slide"]
# ### La log-vraisemblance d'un modèle
#
# $$\boxed{\ln L_{\max} = -\frac n2 \ln\frac{SCR(M_{p+1})}{n} - \frac n2 \bigl(1 + \ln(2\pi)\bigr)}$$
#
# Pour une même réponse et les mêmes observations, **le modèle le plus vraisemblable est celui qui a la plus petite SCR**.

# %% [markdown]
# Quand on parle de « la » log-vraisemblance d'un modèle, c'est de ce maximum qu'il s'agit, et les leçons suivantes l'écriront simplement $\ln L$. statsmodels le range dans l'attribut `llf`. Vérifions sur `cement` que trois chemins mènent au même nombre ; `optimum.fun` est le minimum atteint par `minimize`.

# %% tags=["slide"]
n = len(cement)
by_formula = -n / 2 * (np.log(line.ssr / n) + 1 + np.log(2 * np.pi))
print(f"Formule                : {by_formula:.3f}")
print(f"Maximisation numérique : {-optimum.fun:.3f}")
print(f"line.llf               : {line.llf:.3f}")

# %% [markdown]
# C'est aussi le maximum qu'affichait le widget de la section 4.
#
# ### Exercice 4.7 · Lire une sortie de R
#
# Un article ne donne que cette ligne du `summary` d'un modèle à **trois** variables explicatives :
#
# ```text
# Residual standard error: 0.7076 on 93 degrees of freedom
# ```
#
# Cet écart type résiduel (*residual standard error*) est la racine carrée de l'estimateur sans biais de $\sigma^2$. Retrouvez $n$, la SCR, puis la log-vraisemblance maximale du modèle, avec au moins deux décimales.

# %%
# <solution>
rows = 93 + 3 + 1
rss = 0.7076**2 * 93
log_l_max = -rows / 2 * np.log(rss / rows) - rows / 2 * (1 + np.log(2 * np.pi))
# </solution>
vt.exercise("4.7").check(log_l_max)

# %% [markdown] tags=["solution"]
# Les 93 degrés de liberté sont $n - p - 1$, donc $n = 97$. Le piège est de reporter le carré de l'écart type résiduel à la place de $SCR/n$ : il faut repasser par la SCR. Ce modèle est `lpsa ~ lcavol + lweight + svi`, sur les données `prostate`.

# %% [markdown] tags=["slide"]
# ## 8. Peut-on choisir un modèle ainsi ?
#
# Chaque modèle a maintenant une note. **Suffit-il de garder le plus vraisemblable ?** Ajoutons un à un les signaux d'`immuno` (données reconstruites).

# %% tags=["fragment", "output-only"]
signals = ["IL12", "IL4", "IL6", "IL5", "IL1"]
nested = pd.DataFrame(columns=["SCR", "ln L"], dtype=float)
for p in range(6):
    formula = "IFNg ~ " + " + ".join(["1", *signals[:p]])  # 1 désigne la constante
    model = smf.ols(formula, immuno).fit()
    nested.loc[formula] = model.ssr, model.llf  # ajoute une ligne au tableau
nested["Gain"] = nested["ln L"].diff().fillna(0)  # l'écart avec la ligne précédente
nested.round(2)

# %% [markdown]
# Chaque signal fait monter $\ln L$, et le modèle complet gagne. Mais IL1, qui ne rapporte que 0,20, mérite-t-il sa place ? Pour le savoir, continuons avec des variables dont nous sommes **sûrs** qu'elles sont inutiles : 40 colonnes tirées au hasard. `vt.lm` comprend le point de la formule, « toutes les autres colonnes », et `np.diff` donne les écarts entre valeurs successives.

# %%
generator = np.random.default_rng(1)
padded = immuno.copy()
log_likelihoods = [vt.lm("IFNg ~ .", padded).llf]
for j in range(40):
    padded[f"noise{j}"] = generator.normal(size=len(padded))  # du bruit simulé
    log_likelihoods.append(vt.lm("IFNg ~ .", padded).llf)

gains = np.diff(log_likelihoods)
print(f"Gains positifs : {np.sum(gains > 0)} sur 40 ; gain moyen : {gains.mean():.2f}")
print(f"Gains supérieurs à celui d'IL1 : {np.sum(gains > nested['Gain'].iloc[-1])} sur 40")

# %% tags=["slide", "folded"]
# Le dessin de ln L selon le nombre de variables.
figure, axes = vt.figure(size=(8, 3.8), notes="Données reconstruites, et bruit simulé.")
axes.plot(range(6), nested["ln L"], "o-", label="Les cinq signaux", zorder=3)
axes.plot(range(5, 46), log_likelihoods, ".-", label="Des colonnes de pur bruit")
axes.set(
    xlabel="Nombre de variables", ylabel="ln L maximale", title="La courbe ne redescend jamais"
)
axes.legend(frameon=False)
figure

# %% [markdown]
# Les 40 colonnes de bruit font **toutes** monter la vraisemblance, et 22 font mieux qu'IL1. À suivre ce critère, on les garderait toutes. Ce n'est pas un accident de ce tirage.

# %% [markdown] tags=["slide"]
# ### La vraisemblance ne baisse jamais
#
# Ajoutons une variable $x_{p+1}$. Avec $\alpha_{p+1} = 0$, le grand modèle **reproduit exactement** le petit. Son maximum, pris sur davantage de possibilités, est donc au moins aussi haut :
#
# $$SCR(M_{p+2}) \le SCR(M_{p+1}), \qquad \ln L_{\max}(M_{p+2}) \ge \ln L_{\max}(M_{p+1}).$$

# %% [markdown]
# Les deux modèles sont **emboîtés** (leçon 2). L'égalité demanderait que le coefficient estimé soit exactement nul, ce qui n'arrive presque jamais. Cette hausse automatique est aussi le défaut du $R^2$ (leçon 3), et c'est le biais de la section 6 vu sous un autre angle : la note est calculée sur les données mêmes qui ont servi à régler le modèle. À la limite, avec autant de coefficients que d'observations, le modèle passe par tous les points, la SCR est nulle et $\ln L$ part à l'infini.
#
# ### Exercice 4.8 · Sans rien calculer
#
# On part du modèle `y ~ a + b`. Sur les mêmes observations, lequel de ces modèles a **forcément** une log-vraisemblance maximale au moins aussi grande ? Donnez sa lettre entre guillemets. Sachez dire pourquoi les trois autres échouent : l'exercice suivant en dépend.
#
# - **A.** `y ~ a + c + d + e`
# - **B.** `y ~ b`
# - **C.** `y ~ b + d + a`
# - **D.** `log(y) ~ a + b + c`

# %%
# <solution>
letter = "C"
# </solution>
vt.exercise("4.8").check(letter)

# %% [markdown] tags=["solution"]
# Seul C contient le modèle de départ. A est plus gros, mais il lui manque `b`, qui est peut-être la seule variable utile. D change de réponse : sa vraisemblance porte sur d'autres nombres, et ne se compare pas telle quelle.

# %% [markdown]
# ### Exercice 4.9 · Encadrer sans ajuster
#
# Dans une étude fictive, six modèles ont été ajustés sur les mêmes 50 observations.
#
# | Modèle | SCR |
# |:--|--:|
# | `y ~ a + b` | 240 |
# | `y ~ c` | 210 |
# | `y ~ a + d` | 180 |
# | `y ~ a + b + d + e` | 150 |
# | `y ~ a + b + c + e + f` | 135 |
# | `y ~ a + b + c + d` | 120 |
#
# Il manque `y ~ a + b + c`. Quel est l'encadrement **le plus étroit** de sa log-vraisemblance maximale que ce tableau garantit ? Donnez une liste de deux nombres, le plus petit d'abord.

# %%
# <solution>
rss = np.array([210, 135])
interval = -50 / 2 * (np.log(rss / 50) + 1 + np.log(2 * np.pi))
# </solution>
vt.exercise("4.9").check(interval)

# %% [markdown] tags=["solution"]
# Le modèle manquant contient `a + b` et `c` : sa SCR vaut au plus 210. Il est contenu dans les deux derniers : elle vaut au moins 135. Les deux autres lignes ne garantissent rien, faute d'emboîtement. Enfin, la plus **grande** SCR donne la plus **petite** log-vraisemblance.

# %% [markdown] tags=["slide"]
# ### Il faut une pénalité
#
# Quand $n$ est grand devant $p$, une variable inutile rapporte en moyenne environ 0,5 en $\ln L$. Faisons donc **payer** chaque variable :
#
# $$\text{note} = \ln L_{\max} - \text{prix} \times (\text{nombre de coefficients}).$$
#
# Une variable n'entre alors que si elle rapporte plus qu'elle ne coûte.

# %% [markdown]
# D'où vient ce 0,5 ? La SCR vaut à peu près $n\sigma^2$, et une variable inutile lui retire en moyenne $\sigma^2$ (section 6), soit une fraction $1/n$. Comme $\ln(1 - u) \approx -u$ pour $u$ petit, le gain est d'environ
#
# $$-\frac n2 \ln\left(1 - \frac1n\right) \approx \frac12.$$
#
# Notre bruit rapportait un peu plus (0,74 en moyenne) : à mesure que les variables s'accumulent, la SCR fond, et le même $\sigma^2$ en représente une plus grande fraction.
#
# Reprenez la colonne *Gain* : avec un prix de 1, quels signaux garderiez-vous ? Et avec un prix de 2 ? IL1 est refusé dans les deux cas, mais le sort d'IL5, qui rapporte 1,11, dépend du tarif. Fixer ce prix, c'est tout l'objet de la leçon 5.

# %% [markdown] tags=["slide"]
# ## À retenir
#
# - La vraisemblance est le **produit des densités**, vu comme fonction des paramètres. On calcule son logarithme.
# - Dans le modèle linéaire gaussien, la maximiser redonne les **moindres carrés**.
# - Le MLE de $\sigma^2$, $SCR/n$, est **biaisé** vers le bas.
# - Ajouter une variable ne fait jamais baisser $\ln L_{\max}$ : il faut **pénaliser**.

# %% [markdown]
# ## L'équivalent en R
#
# ```r
# cement <- read.csv("datasets/cement.csv")
#
# modele <- lm(y ~ x1, data = cement)
# n <- nrow(cement)
# scr <- deviance(modele)
#
# scr / n            # le MLE de la variance
# sigma(modele)^2    # l'estimateur sans biais
#
# # Trois fois le même nombre
# logLik(modele)
# sum(dnorm(cement$y, mean = fitted(modele), sd = sqrt(scr / n), log = TRUE))
# -n / 2 * log(scr / n) - n / 2 * (1 + log(2 * pi))
#
# # Maximisation numérique : optimiser ln(variance) garde la variance positive
# moins_log_l <- function(theta) {
#   moyennes <- theta[1] + theta[2] * cement$x1
#   -sum(dnorm(cement$y, moyennes, sqrt(exp(theta[3])), log = TRUE))
# }
# theta <- optim(c(90, 1, 5), moins_log_l, control = list(reltol = 1e-12))$par
# c(theta[1:2], exp(theta[3]))
# ```
#
# Comme `norm.pdf`, `dnorm` attend l'écart type. `logLik` affiche aussi `df=3` : R compte $\sigma^2$ parmi les paramètres, avec $\beta$ et $\alpha$. Ce détail comptera à la leçon 5.
#
# ## Quiz

# %%
vt.quiz("4")
