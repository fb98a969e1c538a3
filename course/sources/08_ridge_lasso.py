# %% [markdown] tags=["slide"]
# # Leçon 8 · Ridge et Lasso
#
# **Objectifs.** À la fin de cette leçon, vous saurez :
#
# - expliquer pourquoi un peu de biais peut réduire l'erreur ;
# - calculer ridge et programmer le Lasso ;
# - dire pourquoi seul le Lasso sélectionne ;
# - choisir la pénalité par validation croisée.

# %% [markdown]
# **Prérequis :** les moindres carrés en écriture matricielle (leçon 1), la colinéarité (leçon 2), la sélection pas à pas (leçon 6). **Durée :** 90 minutes, et une demi-heure de plus pour la section 7.

# %%
import numpy as np
import pandas as pd

import varsel_teach as vt
from varsel_teach.widgets.penalty_balls import PenaltyBalls

prostate = vt.load_data("prostate")
train = prostate[prostate["train"]].drop(columns="train")
test = prostate[~prostate["train"]].drop(columns="train")  # ~ est le ! de R
print(len(train), "patients pour apprendre,", len(test), "mis de côté pour la fin")

# %% [markdown] tags=["slide"]
# ## 1. Garder ou jeter : n'y a-t-il rien entre les deux ?
#
# Chez 67 patients atteints d'un cancer de la prostate, on prédit le marqueur sanguin `lpsa` par huit mesures cliniques.

# %% tags=["fragment", "output-only"]
full = vt.lm("lpsa ~ .", train)
pd.DataFrame({"Estimation": full.params, "Erreur type": full.bse}).drop("Intercept").T.round(2)

# %% [markdown]
# `lcavol` mesure le volume de la tumeur, et `lcp` son extension à travers la capsule de la prostate ; `vt.data_card("prostate")` décrit les autres colonnes. Le coefficient de `lcp` vaut −0,29, avec une erreur type de 0,15 : il est mal connu, et son signe surprend pour une mesure de la gravité du cancer.

# %% [markdown] tags=["fragment"]
# Que faire d'un coefficient mal connu ? Jusqu'ici, nous n'avions que deux choix : le garder tel quel, ou le mettre à zéro. Essayons un troisième : n'y croire qu'**en partie**, et le rapprocher de zéro. On dit qu'on le **rétrécit** (*shrinkage*).

# %% [markdown] tags=["slide"]
# ### Le biais et la variance
#
# Pour un estimateur $A$ de $\alpha$, l'erreur quadratique moyenne se décompose :
#
# $$\mathbb{E}\big[(A - \alpha)^2\big] = \underbrace{\big(\mathbb{E}[A] - \alpha\big)^2}_{\text{biais}^2} + \mathrm{Var}(A).$$

# %% [markdown] tags=["fragment"]
# Les moindres carrés ont un biais nul. Divisons leur estimateur, de variance $v$, par $1 + \lambda$, avec $\lambda \geq 0$ :
#
# $$\text{biais} = -\frac{\lambda\,\alpha}{1 + \lambda}, \qquad \text{variance} = \frac{v}{(1 + \lambda)^2}.$$

# %% [markdown]
# À la leçon 1, l'erreur quadratique moyenne jugeait des prédictions ; ici, elle juge un estimateur, en moyenne sur tous les échantillons possibles. Pour obtenir la décomposition, écrivez $A - \alpha = (A - \mathbb{E}[A]) + (\mathbb{E}[A] - \alpha)$ et développez le carré : le double produit est d'espérance nulle. Traçons les deux termes pour $\alpha = 1$ et $v = 1$.

# %% tags=["slide", "output-only", "folded"]
# Le dessin du biais et de la variance.
grid = np.linspace(0, 5, 200)
squared_bias, variance = (grid / (1 + grid)) ** 2, 1 / (1 + grid) ** 2
figure, axes = vt.figure(notes="Courbes théoriques, pour α = 1 et v = 1.")
axes.plot(grid, variance, "--", label="Variance")
axes.plot(grid, squared_bias, ":", label="Biais²")
axes.plot(grid, squared_bias + variance, linewidth=3, label="Erreur quadratique moyenne")
axes.set(xlabel="λ (0 : moindres carrés)", title="Un peu de biais, beaucoup moins de variance")
axes.legend(loc="upper right", ncols=3, frameon=False)
figure

# %% [markdown]
# Près de zéro, la variance chute tout de suite, alors que le carré du biais démarre à plat : **un peu de rétrécissement est toujours gagnant**. Ici, l'erreur est divisée par deux en $\lambda = 1$. Au-delà, le biais l'emporte. En dérivant, on trouve le minimum en $\lambda = v / \alpha^2$, qui dépend hélas de l'inconnue $\alpha$ : il faudra choisir $\lambda$ à partir des données.
#
# ### Exercice 8.1 · Ce que rapporte le biais
#
# Un coefficient vaut $\alpha = 2$, et son estimateur des moindres carrés a une **erreur type** de 3. On divise cet estimateur par $1 + \lambda$, avec $\lambda = 4$. Quelle est son erreur quadratique moyenne ?

# %%
# <solution>
mse = (4 * 2 / 5) ** 2 + 3**2 / 5**2
# </solution>
vt.exercise("8.1").check(mse)

# %% [markdown] tags=["solution"]
# Le biais vaut $-8/5$ et la variance $9/25$, d'où une erreur de $73/25$, contre 9 pour les moindres carrés : trois fois moins, avec un estimateur très biaisé.

# %% [markdown] tags=["slide"]
# ## 2. La régression ridge
#
# On fait payer la **taille** des coefficients, et non plus leur nombre :
#
# $$\min_{\beta,\ \alpha}\quad \frac{SCR}{2n} + \frac{\lambda}{2} \sum_{j=1}^p \alpha_j^2.$$
#
# Avec $\lambda = 0$, ce sont les moindres carrés. Quand $\lambda \to \infty$, il ne reste que la constante $\beta$, qui n'est **pas pénalisée**.

# %% [markdown] tags=["slide"]
# ### D'abord, standardiser
#
# Passez une variable des grammes aux kilogrammes : son coefficient est multiplié par mille, et sa pénalité par un million. On **centre et réduit** donc chaque colonne :
#
# $$z_{j,i} = \frac{x_{j,i} - \bar x_j}{s_j}, \qquad \frac1n \sum_i z_{j,i}^2 = 1.$$

# %% [markdown]
# Les moindres carrés se moquaient des unités ; une méthode pénalisée, non. Une fois les colonnes centrées, la meilleure constante est $\bar y$, quels que soient les $\alpha_j$ : en centrant aussi la réponse, on n'a plus à s'en occuper. Désormais, $Z$ est la matrice des $z_{j,i}$, **sans colonne de 1**, et $y$ la réponse centrée.
#
# Les colonnes de `prostate` ont été réduites sur les 97 patients ; il faut recommencer sur nos 67. L'argument `ddof=0` divise la variance par $n$ plutôt que par $n - 1$, et `.to_numpy()` transforme un tableau pandas en matrice.

# %% tags=["fragment"]
X = train.drop(columns="lpsa")
Z = ((X - X.mean()) / X.std(ddof=0)).to_numpy()
y = (train["lpsa"] - train["lpsa"].mean()).to_numpy()
n, p = Z.shape

# %% [markdown] tags=["slide"]
# ### Une formule explicite
#
# Le critère est $\frac{1}{2n}\lVert y - Z\alpha \rVert^2 + \frac{\lambda}{2}\lVert\alpha\rVert^2$, où $\lVert u \rVert^2 = \sum_i u_i^2$. Annulons son gradient :
#
# $$-\frac1n Z^\top (y - Z\alpha) + \lambda\,\alpha = 0.$$

# %% [markdown] tags=["fragment"]
# $$\hat\alpha_{\text{ridge}} = \Big(\frac1n Z^\top Z + \lambda I\Big)^{-1} \frac1n Z^\top y.$$
#
# Pour $\lambda > 0$, l'inverse **existe toujours**, même si $p > n$.

# %% [markdown]
# $Z^\top Z / n$ est la matrice des corrélations. La colinéarité la rend presque impossible à inverser. Avec deux variables de corrélation $\rho$, inverser demande de diviser par le déterminant $1 - \rho^2$, presque nul : c'est le VIF de la leçon 2 qui explose. Ajouter $\lambda$ à la diagonale porte ce déterminant à $(1 + \lambda)^2 - \rho^2$, et l'éloigne de zéro. Si les variables ne sont pas corrélées, cette matrice est l'identité, et ridge divise chaque coefficient par $1 + \lambda$ : c'est l'estimateur de la section 1.
#
# En numpy, l'identité s'écrit `np.eye(p)`. Le mot `lambda` étant réservé par Python, nous écrirons `lam`.


# %% tags=["slide"]
def ridge(lam):
    return np.linalg.solve(Z.T @ Z / n + lam * np.eye(p), Z.T @ y / n)


by_lambda = {f"λ = {lam}": ridge(lam) for lam in (0, 0.1, 1, 10)}
pd.DataFrame(by_lambda, index=X.columns).T.round(3)

# %% [markdown]
# Le coefficient de `lcavol` fond de 0,711 à 0,070. Celui de `lcp` passe de −0,287 à 0,075 pour $\lambda = 1$ : ridge partage l'effet entre variables corrélées, au lieu de les laisser se compenser. Mais **aucun coefficient n'est nul** : ridge ne sélectionne pas.
#
# Ces coefficients sont ceux des variables réduites, ce qui explique le petit écart entre la ligne $\lambda = 0$ et le tableau de la section 1. Pour revenir aux unités d'origine, on divise chacun par $s_j$, puis on pose $\hat\beta = \bar y - \sum_j \hat\alpha_j \bar x_j$ avec les coefficients ainsi obtenus.
#
# ### Exercice 8.2 · Trouvez l'erreur
#
# Un camarade calcule ridge pour $\lambda = 0{,}5$. Python ne proteste pas, mais le résultat est faux :
#
# ```python
# coefficients = np.linalg.solve(Z.T @ Z + 0.5, Z.T @ y)
# ```
#
# Corrigez ses **deux** erreurs sans appeler `ridge`, et donnez les huit coefficients.

# %%
# <solution>
coefficients = np.linalg.solve(Z.T @ Z + n * 0.5 * np.eye(p), Z.T @ y)
# </solution>
vt.exercise("8.2").check(coefficients)

# %% [markdown] tags=["solution"]
# Ajouter un nombre à une matrice l'ajoute à **toutes** ses cases, pas à la seule diagonale. Et si l'on ne divise pas $Z^\top Z$ et $Z^\top y$ par $n$, il faut multiplier $\lambda$ par $n$. Beaucoup de livres écrivent $Z^\top Z + \lambda I$ : leur $\lambda$ vaut $n$ fois le nôtre.

# %% [markdown] tags=["slide"]
# ## 3. Le Lasso
#
# Remplaçons les carrés (pénalité $L_2$) par des valeurs absolues (pénalité $L_1$) :
#
# $$\min_{\alpha}\quad \frac{SCR}{2n} + \lambda \sum_{j=1}^p \lvert\alpha_j\rvert.$$
#
# Ce petit changement met des coefficients **exactement à zéro**. Pourquoi ?

# %% [markdown] tags=["slide"]
# ### Une pénalité est un budget
#
# À chaque $\lambda$ correspond un budget $t$, d'autant plus petit que $\lambda$ est grand. Avec deux variables, on minimise la SCR sous la contrainte :
#
# | | Contrainte | Région permise |
# |:--|:--|:--|
# | Lasso | $\lvert\alpha_1\rvert + \lvert\alpha_2\rvert \leq t$ | un losange |
# | Ridge | $\sqrt{\alpha_1^2 + \alpha_2^2} \leq t$ | un disque |

# %% [markdown] tags=["fragment"]
# Les couples $(\alpha_1, \alpha_2)$ de même SCR forment une **ellipse**, centrée sur les moindres carrés.

# %% [markdown]
# Sans corrélation, c'est un cercle. Gonflez l'ellipse jusqu'à ce qu'elle touche la région permise : le point de contact est la solution. Dans le widget, c'est le point orange, et la croix marque les moindres carrés.

# %% [markdown] tags=["slide"]
# ### Prédisez, puis essayez
#
# 1. Vous allez réduire le budget. Quel coefficient le Lasso annulera-t-il ? À partir de quel $t$ ? Et ridge ?
# 2. Revenez à $t = 0{,}9$ et augmentez la corrélation. Laquelle des deux méthodes continue de partager l'effet entre les deux variables ?
# 3. Avec $\rho = 0$, que se passe-t-il quand le budget devient très grand ?

# %% tags=["slide", "output-only"]
PenaltyBalls()

# %% [markdown]
# Le losange a des **coins**, situés sur les axes, et l'ellipse s'y accroche : sans corrélation, $\alpha_2$ est nul dès que $t \leq 0{,}4$. Le disque n'en a pas, et ridge garde les deux variables. Avec $t = 0{,}9$ et $\rho \geq 0{,}6$, le Lasso donne tout à la première, quand ridge partage encore. Enfin, un budget assez grand contient les moindres carrés : la contrainte ne sert plus.

# %% [markdown] tags=["slide"]
# ### Le calcul, avec une seule variable
#
# Soit $c = \frac1n \sum_i z_i y_i$ le coefficient des moindres carrés. Comme $\frac1n \sum_i z_i^2 = 1$, le critère vaut, à une constante près,
#
# $$f(\alpha) = \tfrac12 \alpha^2 - c\,\alpha + \lambda \lvert\alpha\rvert.$$

# %% [markdown] tags=["fragment"]
# Pour $\alpha > 0$ : $f'(\alpha) = \alpha - c + \lambda$ s'annule en $c - \lambda$, à condition que $c > \lambda$.

# %% [markdown] tags=["fragment"]
# Pour $\alpha < 0$ : $f'(\alpha) = \alpha - c - \lambda$ s'annule en $c + \lambda$, à condition que $c < -\lambda$.

# %% [markdown] tags=["fragment"]
# Sinon, $f$ décroît avant 0 et croît après : **le minimum est en 0**.

# %% [markdown] tags=["slide"]
# ### Le seuillage doux
#
# $$\hat\alpha = S(c, \lambda) = \begin{cases} c - \lambda & \text{si } c > \lambda, \\ 0 & \text{si } \lvert c \rvert \leq \lambda, \\ c + \lambda & \text{si } c < -\lambda. \end{cases}$$
#
# Ridge **divise** ; le Lasso **retranche**, et s'arrête à zéro.

# %% tags=["slide", "output-only", "folded"]
# Le dessin des trois façons de traiter un coefficient.
figure, panels = vt.figure(1, 3, size=(9, 3.3), sharey=True, notes="Une variable réduite.")
shapes = {
    "Garder ou jeter (seuil 1)": (
        [-3, -1, np.nan, -1, 1, np.nan, 1, 3],
        [-3, -1, 0, 0, 0, 0, 1, 3],
    ),
    "Ridge (λ = 1)": ([-3, 3], [-1.5, 1.5]),
    "Lasso (λ = 1)": ([-3, -1, 1, 3], [-2, 0, 0, 2]),
}
for axes, (name, points) in zip(panels, shapes.items(), strict=True):
    axes.plot([-3, 3], [-3, 3], ":", color="grey")
    axes.plot(*points, linewidth=3)
    axes.set(title=name, xlabel="c (moindres carrés)")
panels[0].set_ylabel("Coefficient retenu")
figure

# %% [markdown]
# Les pointillés sont les moindres carrés. La sélection des leçons précédentes fait un **saut** : près du seuil, un rien dans les données bouleverse le coefficient. Ridge est continu, mais n'annule rien. Le Lasso est continu **et** annule ; en échange, il rabote aussi les grands coefficients.
#
# ### Exercice 8.3 · Le seuillage doux
#
# Écrivez `soft_threshold(c, lam)`, qui renvoie $S(c, \lambda)$ pour un nombre `c`.


# %%
def soft_threshold(c, lam):
    # <solution>
    return np.sign(c) * max(abs(c) - lam, 0)
    # </solution>


vt.exercise("8.3").check(soft_threshold)

# %% [markdown] tags=["solution"]
# Trois `if` conviennent tout autant. La forme compacte se lit : retrancher $\lambda$ à la valeur absolue, sans descendre sous zéro, puis remettre le signe.

# %% [markdown] tags=["slide"]
# ## 4. La descente par coordonnées
#
# > **Algorithme.** Partir de $\alpha = 0$. Pour $j = 1, \dots, p$ :
# >
# > 1. calculer le **résidu partiel** $r = y - \sum_{k \neq j} \alpha_k z_k$ ;
# > 2. remplacer $\alpha_j$ par $S\big(\frac1n z_j^\top r,\ \lambda\big)$.
# >
# > Répéter ce tour jusqu'à ce que rien ne bouge.

# %% [markdown]
# Avec plusieurs variables corrélées, le Lasso n'a pas de formule explicite. Mais si l'on fige tous les coefficients sauf un, il reste un problème à une variable, dont la réponse est $r$ : nous venons de le résoudre. Aucune mise à jour ne fait monter le critère. Comme celui-ci est convexe (en forme de cuvette), et que la pénalité est une somme de termes à un seul coefficient, on converge vers le minimum **global** : pas de piège comme à la leçon 6.
#
# Faisons les deux premières mises à jour, pour $\lambda = 0{,}1$. `Z[:, j]` est la colonne `j`, comptée à partir de 0.

# %% tags=["slide"]
alpha = np.zeros(p)
for j in (0, 1):
    partial_residual = y - Z @ alpha + Z[:, j] * alpha[j]
    c = Z[:, j] @ partial_residual / n
    alpha[j] = c - 0.1  # ici c > λ : c'est le premier cas du seuillage
    print(f"{X.columns[j]} : c = {c:.3f}, coefficient = {alpha[j]:.3f}")

# %% [markdown]
# `lcavol` reçoit 0,779, puis `lweight` n'est ajusté que sur ce qui reste à expliquer. Le tour suivant corrigera `lcavol` en conséquence.
#
# ### Exercice 8.4 · Votre Lasso
#
# Écrivez `lasso(Z, y, lam)`, qui fait 200 tours et renvoie le vecteur des coefficients. `Z` est déjà standardisée et `y` centrée. Servez-vous de votre `soft_threshold`. La fonction sera essayée sur des matrices d'autres dimensions.


# %%
def lasso(Z, y, lam):
    # <solution>
    n, p = Z.shape
    alpha = np.zeros(p)
    for _ in range(200):
        for j in range(p):
            partial_residual = y - Z @ alpha + Z[:, j] * alpha[j]
            alpha[j] = soft_threshold(Z[:, j] @ partial_residual / n, lam)
    return alpha
    # </solution>


vt.exercise("8.4").check(lasso)

# %% [markdown] tags=["solution"]
# C'est le cœur du paquet R `glmnet`. Il va plus vite en tenant le résidu à jour, en s'arrêtant dès que les coefficients sont stables, et en partant de la solution du $\lambda$ précédent.

# %% [markdown] tags=["slide"]
# ## 5. Le chemin des coefficients
#
# `vt.lasso_path` standardise, résout le Lasso pour toute une grille de $\lambda$, et rend les coefficients dans les unités d'origine.

# %% tags=["fragment"]
path = vt.lasso_path("lpsa ~ .", train)
rescaled = path.coef(0.1).drop("Intercept") * X.std(ddof=0)
rescaled.to_frame("λ = 0.1").T.round(3)

# %% [markdown]
# `path.coef(0.1)` donne les coefficients pour $\lambda = 0{,}1$. Nous les avons multipliés par les écarts types pour que vous puissiez comparer avec votre `lasso(Z, y, 0.1)`. Trois coefficients sont nuls, dont celui de `lcp`. Le **chemin** les montre tous en fonction de $\lambda$.

# %% tags=["slide", "output-only"]
path.plot()

# %% [markdown]
# Lisez-le **de droite à gauche**. Pour un grand $\lambda$, tout est nul. Quand la pénalité se relâche, `lcavol` entre, puis `lweight` et `svi` ; tout à gauche, on retrouve les moindres carrés. Les variables de coefficient non nul sont dites **actives**. Cela ressemble à une sélection ascendante, mais chaque variable entre en douceur.
#
# ### Exercice 8.5 · Où commence le chemin ?
#
# Quel est le plus petit $\lambda$ pour lequel tous les coefficients du Lasso sont nuls ? Demandez-vous à quelle condition le premier tour de la descente ne change rien. Faites le calcul sur `swiss`, pour expliquer `Fertility` par toutes les autres colonnes, standardisées, sans `vt.lasso_path`. Choisissez de nouveaux noms : `X`, `Z`, `y`, `n` et `p` servent encore pour `prostate`.

# %%
swiss = vt.load_data("swiss")
# <solution>
others = swiss.drop(columns="Fertility")
scaled = (others - others.mean()) / others.std(ddof=0)
centred = swiss["Fertility"] - swiss["Fertility"].mean()
lambda_max = (scaled.T @ centred / len(swiss)).abs().max()
# </solution>
vt.exercise("8.5").check(lambda_max)

# %% [markdown] tags=["solution"]
# Tant que $\alpha = 0$, le résidu partiel est $y$. Rien ne bouge si $\lvert z_j^\top y \rvert / n \leq \lambda$ pour tout $j$, d'où $\lambda_{\max} = \max_j \lvert z_j^\top y \rvert / n$. La première variable à entrer est la plus corrélée à la réponse, en valeur absolue : ici `Education`, dont la corrélation est négative.

# %% [markdown] tags=["slide"]
# ### Entre les deux : l'elastic net
#
# $$\frac{SCR}{2n} + \lambda \sum_j \Big( a\,\lvert\alpha_j\rvert + \frac{1-a}{2}\,\alpha_j^2 \Big)$$
#
# Il annule des coefficients comme le Lasso ($a = 1$), et partage entre variables corrélées comme ridge ($a = 0$). L'argument de `vt.lasso_path` qui règle $a$ s'appelle `alpha` : rien à voir avec nos $\alpha_j$.

# %% [markdown]
# Pour voir la différence, simulons deux variables presque jumelles (corrélation de 0,99), de vrais coefficients 1 et 1, dans quatre échantillons.

# %% tags=["slide", "output-only"]
twins = {}
for seed in (1, 2, 3, 4):
    data = vt.simulate(50, 2, coef=[1, 1], rho=0.99, seed=seed)
    for name, a in [("Lasso", 1), ("Elastic net", 0.5)]:
        coef = vt.lasso_path("y ~ .", data, alpha=a).coef(0.3)
        twins[name, seed] = coef.drop("Intercept")
table = pd.DataFrame(twins)[["Lasso", "Elastic net"]]
table.round(2).rename_axis(columns=["Données simulées", "Échantillon"])

# %% [markdown] tags=["fragment"]
# Entre deux jumelles, le Lasso favorise **tantôt l'une, tantôt l'autre**, et n'en garde souvent qu'une. L'elastic net ($a = 0{,}5$) partage l'effet.

# %% [markdown]
# > **Attention à l'échelle de λ.** `vt.lasso_path` suit `glmnet`, le paquet de référence en R. Pour le Lasso, son $\lambda$ est le nôtre. Mais il divise la part ridge de la pénalité par l'écart type de la réponse : pour retrouver notre `ridge(1)`, il faut lui demander $\lambda = s_y$. Ne recopiez jamais un $\lambda$ d'un logiciel à l'autre sans lire sa définition.

# %%
ridge_path = vt.lasso_path("lpsa ~ .", train, alpha=0)
converted = ridge_path.coef(1 * y.std()).drop("Intercept") * X.std(ddof=0)
pd.DataFrame({"à la main": ridge(1), "vt.lasso_path": converted}).T.round(3)

# %% [markdown]
# Une fois $\lambda$ converti, les deux calculs donnent les mêmes coefficients.

# %% [markdown] tags=["slide"]
# ## 6. Choisir λ par validation croisée
#
# La SCR choisirait toujours $\lambda = 0$. Il faut juger sur des lignes **qui n'ont pas servi à l'ajustement**.
#
# > 1. Partager les lignes en $K$ **blocs** (*folds*), souvent 10.
# > 2. Pour chaque bloc : ajuster **sans lui**, puis le prédire.
# > 3. Faire la moyenne des $n$ erreurs au carré.

# %% tags=["slide", "output-only", "folded"]
# Le dessin des cinq tours.
figure, axes = vt.figure(size=(7, 3))
for turn in range(5):
    for block in range(5):
        role, colour = ("prédire", "#d55e00") if block == turn else ("ajuster", "#2f7fd0")
        axes.barh(turn, 0.96, left=block - 0.48, color=colour)
        axes.text(block, turn, role, ha="center", va="center", color="white")
axes.set_xticks(range(5), [f"Bloc {k}" for k in range(1, 6)])
axes.set_yticks(range(5), [f"Tour {k}" for k in range(1, 6)])
axes.set(title="La validation croisée en 5 blocs", ylim=(4.6, -0.6))
figure

# %% [markdown]
# Pourquoi ne pas utiliser nos 30 patients mis de côté ? Parce que s'ils servaient à choisir $\lambda$, ils ne pourraient plus juger le résultat. La validation croisée s'en passe : chaque patient de `train` est prédit une fois, par un modèle qui ne l'a jamais vu. Tout ce qui s'apprend sur les données, **standardisation comprise**, est refait à chaque tour.
#
# On forme d'ordinaire les blocs au hasard. Pour obtenir les mêmes qu'en R, distribuons plutôt les lignes comme des cartes : `%` est le reste de la division, et `folds` vaut 0, 1, …, 9, 0, 1… Ne coupez pas en tranches consécutives : ce fichier est trié par `lpsa` !
#
# `train[folds != k]` garde les lignes où la condition est vraie, et `.predict(held_out, 0.1)` prédit les lignes de `held_out` avec $\lambda = 0{,}1$.

# %% tags=["slide"]
folds = np.arange(n) % 10
squared_errors = np.zeros(n)
for k in range(10):
    learning, held_out = train[folds != k], train[folds == k]
    predicted = vt.lasso_path("lpsa ~ .", learning).predict(held_out, 0.1)
    squared_errors[folds == k] = (held_out["lpsa"] - predicted) ** 2

seen = np.mean((train["lpsa"] - path.predict(train, 0.1)) ** 2)
print(f"Erreur d'apprentissage : {seen:.3f}")
print(f"Erreur de validation croisée : {squared_errors.mean():.3f}")

# %% [markdown]
# Sur les lignes qu'il a vues, le modèle se flatte : 0,506, contre 0,614 sur celles qu'il découvre.
#
# ### Exercice 8.6 · Une fausse validation croisée
#
# Pour $\lambda = 0{,}3$, un camarade obtient une erreur étonnamment basse :
#
# ```python
# errors = np.zeros(n)
# for k in range(10):
#     held_out = train[folds == k]
#     errors[folds == k] = (held_out["lpsa"] - path.predict(held_out, 0.3)) ** 2
# cv_error = errors.mean()
# ```
#
# Qu'a-t-il calculé en réalité ? Réparez son code et donnez la vraie erreur de validation croisée.

# %%
# <solution>
errors = np.zeros(n)
for k in range(10):
    held_out, refitted = train[folds == k], vt.lasso_path("lpsa ~ .", train[folds != k])
    errors[folds == k] = (held_out["lpsa"] - refitted.predict(held_out, 0.3)) ** 2
cv_error = errors.mean()
# </solution>
vt.exercise("8.6").check(cv_error)

# %% [markdown] tags=["solution"]
# `path` a été ajusté sur les 67 patients, bloc `k` compris : malgré la boucle, c'était l'erreur d'apprentissage. L'ajustement doit être **dans** la boucle.

# %% [markdown] tags=["slide"]
# ### Laisser faire `vt.cv_lasso`
#
# La même boucle, pour tous les $\lambda$ de la grille. Le modèle final est ajusté sur les 67 patients. Deux valeurs de $\lambda$ sont proposées.

# %% tags=["fragment"]
cv = vt.cv_lasso("lpsa ~ .", train, folds=folds)
cv

# %% [markdown] tags=["slide"]
# ### λ.min et λ.1se
#
# L'erreur de validation croisée est elle-même incertaine. Son **erreur type** est l'écart type des erreurs des $K$ blocs, divisé par $\sqrt K$.
#
# - **λ.min** donne la plus petite erreur.
# - **λ.1se** est le **plus grand** $\lambda$ dont l'erreur ne dépasse pas ce minimum de plus d'une erreur type (*one standard error*).

# %% tags=["slide", "output-only"]
cv.plot()

# %% [markdown]
# Le minimum, 0,5605, a une erreur type de 0,1165, et le fond de la courbe est presque plat. λ.1se prend le modèle le plus pénalisé parmi ceux qui font à peu près aussi bien : cinq variables au lieu de sept. Préférez λ.min pour prédire, λ.1se pour une liste courte. C'est une règle d'usage, pas un test. (Quand les blocs sont inégaux, comme ici, le calcul pondère chacun par sa taille.)

# %% [markdown] tags=["slide"]
# ### Prédisez, puis essayez
#
# 1. En allant de λ.1se à λ.min, deux variables vont entrer. Le coefficient de `lcavol`, déjà active, va-t-il grandir, diminuer ou rester le même ?
# 2. Tout à droite, quel modèle reste-t-il, et que mesure son erreur ?
# 3. Tout à gauche, les moindres carrés sont-ils nettement moins bons que λ.min ?

# %% tags=["slide", "output-only"]
vt.explore(cv)

# %% [markdown]
# `age` et `lcp` entrent, et le coefficient de `lcavol` grandit : $\lambda$ règle à la fois la sélection et le rétrécissement. À droite, il ne reste que la constante, dont l'erreur est proche de la variance de `lpsa`. À gauche, la courbe remonte à peine : avec 67 patients pour huit variables, les moindres carrés surajustent peu.
#
# ### Exercice 8.7 · Appliquer la règle
#
# Voici une validation croisée fictive. Que vaut λ.1se ?
#
# | λ | 1 | 2 | 4 | 8 | 16 | 32 | 64 |
# |:--|--:|--:|--:|--:|--:|--:|--:|
# | Erreur | 54 | 52 | 50 | 51 | 54 | 57 | 70 |
# | Erreur type | 6 | 6 | 5 | 5 | 6 | 8 | 9 |

# %%
# <solution>
lambda_1se = 16
# </solution>
vt.exercise("8.7").check(lambda_1se)

# %% [markdown] tags=["solution"]
# Le minimum vaut 50, avec une erreur type de 5 : le plafond est 55. Le plus grand $\lambda$ qui reste dessous est 16. Seule compte l'erreur type **du minimum**.

# %% [markdown] tags=["slide"]
# ## 7. Face à la sélection pas à pas
#
# Chaque méthode fait **tous** ses choix sur les 67 patients d'apprentissage, puis prédit les 30 autres.

# %% [markdown]
# La fonction ci-dessous renvoie l'erreur quadratique moyenne de six méthodes. `cv.predict(data, "min")` prédit avec λ.min ; de même, `cv.coef("min")` donne les coefficients, et `cv.terms("min")` les noms des variables actives. Sans cet argument, les trois prennent λ.1se. Avec `folds=10`, les dix blocs sont tirés au hasard, toujours avec la même graine.


# %%
def compare(response, learning, new, folds=10):
    formula = f"{response} ~ ."
    lasso_cv = vt.cv_lasso(formula, learning, folds=folds)
    ridge_cv = vt.cv_lasso(formula, learning, folds=folds, alpha=0)
    predictions = {
        "Modèle complet": vt.lm(formula, learning).predict(new),
        "Pas à pas, AIC": vt.step(formula, learning, criterion="AIC").model.predict(new),
        "Pas à pas, BIC": vt.step(formula, learning, criterion="BIC").model.predict(new),
        "Ridge, λ.min": ridge_cv.predict(new, "min"),
        "Lasso, λ.min": lasso_cv.predict(new, "min"),
        "Lasso, λ.1se": lasso_cv.predict(new, "1se"),
    }
    return pd.Series({name: np.mean((new[response] - v) ** 2) for name, v in predictions.items()})


# %% tags=["fragment", "output-only"]
compare("lpsa", train, test, folds).to_frame("Erreur sur les 30 patients").round(3)

# %% [markdown]
# Les cinq autres méthodes battent le modèle complet (0,521), et c'est la sélection pas à pas par l'AIC qui arrive en tête (0,456). Faut-il la couronner ? Non : 30 patients ne suffisent pas à départager des erreurs aussi proches. Il faut plus de données, et plusieurs découpages.

# %% [markdown] tags=["slide"]
# ### Quand la pénalité paie-t-elle ?
#
# `diabetes` : la progression de la maladie chez 442 patients, selon dix mesures. On apprend sur 40 ou 300 patients tirés au hasard, on teste sur les autres, et l'on fait la moyenne de 20 tirages.

# %% [markdown]
# `diabetes.sample(size, random_state=seed)` tire des lignes au hasard, et `diabetes.drop(sample.index)` garde les autres.

# %% tags=["slide", "output-only"]
diabetes = vt.load_data("diabetes")
averages = {}
for size in (40, 300):
    samples = [diabetes.sample(size, random_state=seed) for seed in range(20)]
    runs = [compare("y", sample, diabetes.drop(sample.index)) for sample in samples]
    averages[f"n = {size}"] = pd.DataFrame(runs).mean()
pd.DataFrame(averages).round().astype(int).rename_axis(columns="Erreur de test")

# %% [markdown] tags=["fragment"]
# Rétrécir paie surtout quand les observations sont **rares**.

# %% [markdown]
# Avec 40 patients, la variance domine : ridge (3641) fait bien mieux que le modèle complet (4317), et le Lasso à λ.min (3913) devance de peu la sélection pas à pas. Avec 300, les cinq premières méthodes se valent à peu près. Et λ.1se, qui avait bien réussi sur `prostate`, est ici dernier dans les deux cas : une liste courte a un prix.
#
# ### Exercice 8.8 · Une liste courte
#
# Sur les 442 patients de `diabetes`, quelles variables le Lasso retient-il pour expliquer `y`, avec λ.1se et les blocs par défaut de `vt.cv_lasso` ? Comparez ensuite avec la sélection pas à pas par le BIC.

# %%
# <solution>
print("Pas à pas :", vt.step("y ~ .", diabetes, criterion="BIC").terms)
selected = vt.cv_lasso("y ~ .", diabetes).terms("1se")
# </solution>
vt.exercise("8.8").check(selected)

# %% [markdown] tags=["solution"]
# Le Lasso garde `bmi`, `map`, `hdl` et `ltg`. La sélection pas à pas en partage trois, ajoute `sex`, et décrit le cholestérol par `tc` et `ldl` plutôt que par `hdl`. Ces dosages sont très liés : une variable écartée n'est pas une variable sans effet.

# %% [markdown] tags=["slide"]
# ### Ce que le Lasso ne promet pas
#
# - **La vraie liste :** entre variables corrélées, son choix est fragile, et λ.min garde souvent des variables inutiles.
# - **Des effets sans biais :** ils sont rétrécis.
# - **Des p-valeurs :** réajuster `lm` sur sa sélection retombe dans le piège de la leçon 7.
# - **Un λ unique :** d'autres blocs en donnent un autre.

# %% [markdown] tags=["slide"]
# ## À retenir
#
# - Rétrécir échange de la **variance** contre du **biais**.
# - On **standardise**, et la constante n'est pas pénalisée.
# - **Ridge** a une formule explicite et garde tout.
# - Le **Lasso** sélectionne, par seuillage doux.
# - La **validation croisée** choisit λ : λ.min pour prédire, λ.1se pour simplifier.
# - Aucune méthode ne gagne toujours.

# %% [markdown]
# ## L'équivalent en R
#
# ```r
# library(glmnet)
# prostate <- read.csv("datasets/prostate.csv")
#
# train <- prostate[prostate$train, 1:9]
# test <- prostate[!prostate$train, 1:9]
# x <- model.matrix(lpsa ~ ., train)[, -1]    # une matrice, sans la colonne de 1
# x_test <- model.matrix(lpsa ~ ., test)[, -1]
#
# chemin <- glmnet(x, train$lpsa)             # alpha = 0 pour ridge
# plot(chemin, xvar = "lambda", label = TRUE)
#
# blocs <- (seq_len(nrow(x)) - 1) %% 10 + 1
# cv <- cv.glmnet(x, train$lpsa, foldid = blocs)
# plot(cv)
# c(cv$lambda.min, cv$lambda.1se)
# coef(cv, s = "lambda.1se")
# mean((test$lpsa - predict(cv, x_test, s = "lambda.min"))^2)
# ```
#
# `glmnet` standardise lui-même, et `coef` affiche un point pour un coefficient nul. Sans `foldid`, les blocs sont tirés au hasard : appelez d'abord `set.seed`.
#
# En Python, scikit-learn propose `Lasso`, `LassoCV` et `Ridge`. Ils ne standardisent **pas**, et appellent `alpha` la pénalité : c'est notre $\lambda$ pour `Lasso`, et $n\lambda$ pour `Ridge`.
#
# ## Quiz

# %%
vt.quiz("8")
