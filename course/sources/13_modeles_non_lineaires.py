# %% [markdown] tags=["slide"]
# # Leçon 13 · Les modèles non linéaires
#
# **Objectifs.** À la fin de cette leçon, vous saurez :
#
# - ajuster un modèle additif et lire ses courbes ;
# - chercher une transformation de la réponse avec ACE et AVAS ;
# - dérouler les deux passes de MARS ;
# - expliquer un mélange hiérarchique d'experts ;
# - vérifier si cette souplesse améliore les prédictions.

# %% [markdown]
# **Prérequis :** la vraisemblance (leçon 4), la sélection pas à pas (leçon 6), ridge et la validation croisée (leçon 8), la régression logistique (leçon 9), scikit-learn (leçon 12). **Durée :** deux heures, avec une pause après la section 3.

# %%
import numpy as np
import pandas as pd
import statsmodels.api as sm
from sklearn.datasets import make_friedman1
from sklearn.linear_model import LinearRegression
from sklearn.metrics import root_mean_squared_error
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import SplineTransformer
from statsmodels.gam.api import BSplines, GLMGam

import varsel_teach as vt
from varsel_teach.methods.ace import Ace, Avas
from varsel_teach.methods.mars import Mars
from varsel_teach.methods.mixture_of_experts import MixtureOfExperts
from varsel_teach.widgets.backfitting import Backfitting
from varsel_teach.widgets.mars_passes import MarsPasses

# %% [markdown] tags=["slide"]
# ## 1. Et si l'effet n'était pas une droite ?
#
# Données réelles `windsor` : le prix de 546 maisons vendues au Canada en 1987, et 11 caractéristiques.
#
# Un modèle linéaire donne à chaque mètre carré de terrain le même effet. **Le millième vaut-il vraiment autant que le centième ?**

# %%
vt.data_card("windsor")

# %% [markdown]
# Les méthodes de cette leçon veulent un tableau de nombres : `pd.get_dummies` remplace chaque colonne `yes`/`no` par une indicatrice. Nous comptons le terrain en milliers de pieds carrés, et nous expliquons le **logarithme** du prix, comme le font les économistes. La section 3 dira s'ils ont raison.

# %%
windsor = vt.load_data("windsor")
X = pd.get_dummies(windsor.drop(columns="price"), drop_first=True, dtype=float)
X["lotsize"] = X["lotsize"] / 1000
y = np.log(windsor["price"])
X.head(3).T  # les trois premières maisons, une par colonne

# %% [markdown]
# ### Face au modèle linéaire
#
# Fixons d'abord le score à battre : celui du modèle linéaire choisi pas à pas par l'AIC, la sélection étant refaite dans chaque bloc. Toutes les méthodes seront jugées sur **les mêmes dix blocs**, par la RMSE, la racine de l'erreur quadratique moyenne. scikit-learn la renvoie changée de signe, car il maximise toujours ses scores.

# %%
folds = KFold(10, shuffle=True, random_state=0)
SCORE = "neg_root_mean_squared_error"


def rmse(model, X, y):
    return -cross_val_score(model, X, y, cv=folds, scoring=SCORE)


# %% tags=["slide"]
linear = make_pipeline(vt.StepwiseSelector(), LinearRegression())
errors = {"Linéaire sélectionné": rmse(linear, X, y)}
to_beat = errors["Linéaire sélectionné"].mean()
print(f"RMSE à battre, sur ln(prix) : {to_beat:.3f}")

# %% [markdown]
# Un écart de 0,215 sur le logarithme, c'est une erreur de l'ordre de 20 % sur le prix. Ce modèle oublie-t-il quelque chose ? Regardons ses résidus.

# %% tags=["slide", "output-only", "folded"]
residuals = y - linear.fit(X, y).predict(X)
slices = pd.qcut(X["lotsize"], 8)
means = pd.DataFrame({"x": X["lotsize"], "e": residuals}).groupby(slices, observed=True).mean()
figure, axes = vt.figure(size=(7, 3.3))
axes.plot(X["lotsize"], residuals, ".", color="lightgrey")
axes.plot(means["x"], means["e"], "o-", linewidth=2.5, label="Moyenne par tranche de terrain")
axes.axhline(0, color="grey", linestyle=":")
axes.set(xlabel="Terrain (milliers de pieds carrés)", ylabel="Résidu du modèle linéaire")
axes.legend(frameon=False)
figure

# %% [markdown]
# Les moyennes dessinent une légère bosse : le modèle surestime le prix quand le terrain est très petit ou très grand, et le sous-estime entre les deux. Il faudrait une courbe. Pourquoi ne pas estimer une fonction quelconque des onze variables, en faisant la moyenne des maisons qui se ressemblent ?

# %% [markdown] tags=["slide"]
# ### Le fléau de la dimension
#
# Coupons chaque variable en deux seulement : cela fait $2^{11} = 2048$ cases pour 546 maisons. **Il faut une hypothèse.**
#
# | Méthode | Hypothèse |
# |:--|:--|
# | GAM | des courbes qui s'additionnent |
# | ACE, AVAS | idem, après transformation de $Y$ |
# | MARS | quelques lignes brisées |
# | Experts | un modèle linéaire par région |

# %% [markdown] tags=["slide"]
# ## 2. Les modèles additifs
#
# On remplace chaque terme $\alpha_j x_j$ par une fonction lisse, à estimer :
#
# $$Y_i = \beta + f_1(x_{1,i}) + \dots + f_p(x_{p,i}) + E_i.$$
#
# Chaque $f_j$ est centrée, sinon une constante pourrait passer de l'une à l'autre.

# %% [markdown] tags=["fragment"]
# Une courbe par variable : cela se dessine. Mais il n'y a **aucune interaction** : l'effet d'une variable ne dépend pas des autres.

# %% [markdown]
# Avec une fonction de lien, comme dans les régressions de Poisson et logistique, on parle de modèle additif *généralisé*, ou **GAM** (*generalized additive model*) ; le sigle sert aussi pour notre cas gaussien. On peut garder certains termes linéaires, ou ajouter soi-même une surface $f_{jk}(x_j, x_k)$ pour une interaction que l'on soupçonne.
#
# Comment estimer une fonction ? En l'écrivant comme une combinaison de quelques fonctions connues.

# %% [markdown] tags=["slide"]
# ### Une courbe est une régression
#
# Une **spline** cubique est faite de polynômes de degré 3, raccordés en douceur en des points appelés **nœuds**. Elle s'écrit
#
# $$f(x) = \sum_{k=1}^{K} \gamma_k B_k(x).$$
#
# Les $B_k$ sont connues : on estime les $\gamma_k$ par moindres carrés.

# %% [markdown]
# `SplineTransformer` fabrique les colonnes $B_k(x)$. Suivi d'une régression, il donne un **lisseur** : une fonction qui reçoit un nuage de points et renvoie la hauteur de la courbe en chacun. (`reshape(-1, 1)` fait d'un vecteur un tableau à une colonne.) Essayons-le sur des données simulées, où $Y = \sin(x_1) + x_2^2/4 + E$.


# %%
def smooth(x, values, n_knots=4):
    column = np.asarray(x).reshape(-1, 1)
    spline = make_pipeline(SplineTransformer(n_knots=n_knots), LinearRegression())
    return spline.fit(column, values).predict(column)


generator = np.random.default_rng(0)
x1 = np.sort(generator.uniform(-3, 3, 150))
x2 = x1 / 2 + generator.uniform(-1.5, 1.5, 150)
response = np.sin(x1) + x2**2 / 4 + generator.normal(scale=0.3, size=150)

# %% tags=["slide", "output-only", "folded"]
figure, (left, right) = vt.figure(1, 2, size=(9, 3.3), notes="Données simulées.")
left.plot(x1, SplineTransformer(n_knots=4).fit_transform(x1.reshape(-1, 1)))
left.set(title="Les six fonctions de base, pour 4 nœuds", xlabel="x₁")
right.plot(x1, response, ".", color="lightgrey")
right.plot(x1, smooth(x1, response), linewidth=2.5, label="4 nœuds")
right.plot(x1, smooth(x1, response, 25), linewidth=1, label="25 nœuds")
right.plot(x1, np.sin(x1), "k--", linewidth=1, label="sin(x₁)")
right.set(title="y lissé en fonction de x₁ seul", xlabel="x₁")
right.legend(frameon=False)
figure

# %% [markdown]
# Chaque fonction de base est une bosse, qui ne règle la courbe que dans son voisinage. Avec 25 nœuds, la courbe suit le bruit. Avec 4, elle est lisse, mais ce n'est pas le sinus : aux deux bouts, elle ramasse l'effet de $x_2$, qui est corrélée à $x_1$. Il faudrait retirer $f_2$ avant de lisser. Mais pour connaître $f_2$, il faudrait avoir retiré $f_1$… On sort de ce cercle en le parcourant plusieurs fois.

# %% [markdown] tags=["slide"]
# ### Le backfitting
#
# > **Algorithme.** Au départ, $\hat\beta = \bar y$ et toutes les $\hat f_j$ sont nulles.
# >
# > 1. Pour chaque $j$, calculer les **résidus partiels**
# > $$r_i = y_i - \hat\beta - \sum_{k \neq j} \hat f_k(x_{k,i}),$$
# > puis remplacer $\hat f_j$ par leur lissage en fonction de $x_j$.
# > 2. Recommencer jusqu'à ce que les courbes ne bougent plus.

# %% tags=["slide"]
centred = response - response.mean()  # données simulées
f1 = f2 = np.zeros(150)
for sweep in range(1, 7):
    f1 = smooth(x1, centred - f2)
    f2 = smooth(x2, centred - f1)
    print(f"Tour {sweep} : SCR = {np.sum((centred - f1 - f2) ** 2):.2f}")

# %% [markdown]
# Sur ces données simulées, la SCR baisse, puis se stabilise. Ce n'est pas un hasard : chaque mise à jour la minimise par rapport à une courbe, les autres étant fixées. Elle ne peut donc pas remonter, et l'on tend vers les moindres carrés sur toutes les fonctions de base à la fois. Les courbes restent centrées d'elles-mêmes, car notre lisseur conserve la moyenne.
#
# L'intérêt de l'algorithme est qu'il accepte d'autres lisseurs, comme une moyenne ou une régression locale ; on recentre alors chaque courbe après l'avoir lissée. Pour un GAM logistique ou de Poisson, on répète un backfitting pondéré, dont les poids sont recalculés à chaque fois.
#
# ### Exercice 13.1 · Trouvez l'erreur
#
# Un camarade a étendu la boucle à un nombre quelconque de variables. `columns` est une liste de vecteurs, et `effects[j]` contient les valeurs de $\hat f_j$. `enumerate` fournit chaque vecteur avec son numéro `j`, et `sum(effects)` additionne les vecteurs terme à terme.
#
# ```python
# def backfitting(columns, y, sweeps):
#     effects = [np.zeros(len(y)) for column in columns]
#     for sweep in range(sweeps):
#         for j, column in enumerate(columns):
#             partial = y - y.mean() - sum(effects)
#             effects[j] = smooth(column, partial)
#     return y.mean() + sum(effects)
# ```
#
# Le premier tour est juste, mais le deuxième efface presque tout. Écrivez la fonction corrigée.


# %%
def backfitting(columns, y, sweeps):
    # <solution>
    effects = [np.zeros(len(y)) for column in columns]
    for _ in range(sweeps):
        for j, column in enumerate(columns):
            partial = y - y.mean() - sum(effects) + effects[j]
            effects[j] = smooth(column, partial)
    return y.mean() + sum(effects)
    # </solution>


vt.exercise("13.1").check(backfitting)

# %% [markdown] tags=["solution"]
# Il lissait les résidus **ordinaires**, dont $\hat f_j$ a déjà été retirée : il n'y reste presque rien, et ce presque rien remplaçait la courbe. Les résidus partiels retirent toutes les courbes **sauf** celle que l'on met à jour.

# %% [markdown]
# ### Prédisez, puis essayez
#
# Le widget déroule le backfitting sur trois variables simulées. Les **degrés de liberté** (ddl) d'une courbe comptent ses coefficients, constante exclue.

# %% [markdown] tags=["slide"]
# 1. À la première étape, les points sont très dispersés autour de $f_1$. Le seront-ils autant au tour 2 ?
# 2. Faudra-t-il plus ou moins de tours si $x_1$ et $x_2$ sont très corrélées ?
# 3. Quel modèle obtient-on avec 1 ddl ? Et avec 20, que devient la courbe de $x_3$, qui n'a aucun effet ?

# %% [markdown] tags=["slide"]
# ### Le backfitting, courbe après courbe

# %% tags=["fragment", "output-only"]
Backfitting()

# %% [markdown]
# Au tour 2, le nuage se resserre, car l'effet de $x_2$ en a été retiré. Avec une forte corrélation, $f_1$ commence par s'attribuer l'effet de $x_2$, et ne le rend que très lentement : c'est la colinéarité de la leçon 2, appelée ici *concurvité*. Avec 1 ddl, on retrouve le modèle linéaire, aveugle à la parabole. Avec 20, la SCR est plus petite, mais $f_3$ ondule pour suivre le bruit : il faut doser la souplesse.

# %% [markdown] tags=["slide"]
# ### Doser la souplesse
#
# On prend beaucoup de nœuds, et l'on pénalise la courbure :
#
# $$SCR + \sum_j \lambda_j \int \left(f_j^{\prime\prime}(x)\right)^2\,dx.$$
#
# Si $\lambda_j = 0$, la courbe est libre. Si $\lambda_j \to \infty$, elle devient **une droite**.

# %% [markdown] tags=["fragment"]
# Les valeurs ajustées s'écrivent $\hat y = H y$ ; la trace de $H$ (la somme de sa diagonale) compte les **ddl effectifs**.

# %% [markdown]
# C'est l'idée de ridge. Sans pénalité, cette trace est le nombre de coefficients ; avec une pénalité, elle est plus petite, et le remplace dans l'AIC.
#
# `GLMGam`, de statsmodels, résout ce problème d'un seul coup, sans backfitting. On lui donne séparément les colonnes linéaires et les splines ; son argument `alpha` joue le rôle de $\lambda$. Seul `lotsize` mérite une courbe : les autres variables prennent au plus six valeurs. Nous fixons les bornes de la spline, car `GLMGam` refuse de prédire au-delà. `assign` renvoie une copie du tableau où une colonne est ajoutée ou remplacée : ici, la constante.


# %%
def linear_part(X):
    return X.drop(columns="lotsize").assign(const=1.0)


def fit_gam(X, y, penalty):
    bounds = [{"lower_bound": 1, "upper_bound": 17}]
    splines = BSplines(X[["lotsize"]], df=[10], degree=[3], knot_kwds=bounds)
    return GLMGam(y, linear_part(X), smoother=splines, alpha=[penalty]).fit()


# %% tags=["slide", "output-only"]
penalties = [0, 1, 10, 100, 10000]
gams = {penalty: fit_gam(X, y, penalty) for penalty in penalties}
pd.DataFrame(
    # Les 11 autres ddl sont ceux de la constante et des dix variables linéaires.
    [(penalty, fit.edf.sum() - 11, fit.aic) for penalty, fit in gams.items()],
    columns=["λ", "ddl de la courbe", "AIC"],
).set_index("λ").round(1)

# %% [markdown]
# De 9 ddl sans pénalité, on descend à 1,1, presque une droite. L'AIC préfère $\lambda = 10$, soit 4,1 ddl, et la droite arrive dernière : la courbure est bien là. Pour savoir quelles variables comptent, retirons-les tour à tour, comme le fait `drop1`. Sans `lotsize`, il reste un modèle linéaire : `sm.OLS(y, colonnes).fit()` l'ajuste à partir d'un tableau, sans formule, et sans ajouter de constante.

# %%
gam = gams[10]
without = {name: fit_gam(X.drop(columns=name), y, 10).aic for name in X.columns.drop("lotsize")}
without["lotsize"] = sm.OLS(y, linear_part(X)).fit().aic
aic_loss = (pd.Series(without) - gam.aic).sort_values()

# %% [markdown] tags=["slide"]
# ### Le GAM des maisons

# %% tags=["fragment", "output-only", "folded"]
figure, (left, right) = vt.figure(1, 2, size=(9.5, 3.6))
order = X["lotsize"].argsort().to_numpy()
lots = X["lotsize"].to_numpy()[order]
for penalty, style in [(10, "-"), (0, ":"), (10000, "--")]:
    effect = gams[penalty].partial_values(0, include_constant=False)[0]
    left.plot(lots, effect[order] - effect.mean(), style, linewidth=2, label=f"λ = {penalty}")
left.plot(lots, np.full(len(lots), -0.45), "|", color="grey")
left.set(title="Effet du terrain sur ln(prix)", xlabel="Terrain (milliers de pieds carrés)")
left.legend(frameon=False)
right.barh(aic_loss.index, aic_loss)
right.set(title="Hausse de l'AIC sans la variable")
figure

# %% [markdown]
# La courbe monte vite pour les petits terrains, puis plus doucement : jusqu'à 10 000 pieds carrés, elle a l'allure d'un **logarithme**. Au-delà, elle repart, mais les maisons (les traits gris) y sont trop rares pour qu'on s'y fie. Le terrain, les salles de bains et la climatisation comptent le plus. Notez que la pénalité ne sélectionne pas : elle redresse une courbe, sans l'annuler.
#
# Pour prédire, il faut de nouveau fournir les deux parties. Prenons deux fois la première maison, avec `iloc[[0, 0]]`, et donnons-lui un terrain de 3 000, puis de 6 000 pieds carrés.


# %%
def predict_gam(fit, X):
    if not X["lotsize"].between(1, 17).all():  # les bornes de la spline
        raise vt.VarselError("lotsize doit rester entre 1 et 17 milliers de pieds carrés.")
    return np.asarray(fit.predict(linear_part(X), exog_smooth=X[["lotsize"]]))


twins = X.iloc[[0, 0]].assign(lotsize=[3, 6])
print("ln(prix) prédits :", predict_gam(gam, twins).round(3))

# %% [markdown]
# ### Exercice 13.2 · Ce que vaut un grand jardin
#
# Selon `gam`, par combien le **prix** d'une maison est-il multiplié quand son terrain passe de 7 000 à 10 000 pieds carrés, tout le reste étant égal ? Passez par `predict_gam`, en lui donnant des maisons complètes, avec leurs onze colonnes.

# %%
# <solution>
small, large = predict_gam(gam, X.iloc[[0, 0]].assign(lotsize=[7, 10]))
factor = np.exp(large - small)
# </solution>
vt.exercise("13.2").check(factor)

# %% [markdown] tags=["solution"]
# Une différence de logarithmes est le logarithme d'un rapport. Le gain est bien plus faible qu'entre 3 000 et 6 000 pieds carrés, pour la même surface ajoutée. Il ne dépend pas de la maison choisie : c'est cela, l'additivité.

# %% [markdown]
# Reste à juger le GAM. `GLMGam` n'est pas un estimateur de scikit-learn : nous écrivons donc la boucle, où `folds.split` fournit les numéros des lignes d'apprentissage et de test. Le choix de $\lambda$ est refait dans chaque bloc : `lambda fit: fit.aic` est une fonction sans nom (rien à voir avec la pénalité), qui dit à `min` de comparer les AIC.

# %%
gam_errors = []
for train, test in folds.split(X):
    fits = [fit_gam(X.iloc[train], y.iloc[train], penalty) for penalty in penalties]
    best = min(fits, key=lambda fit: fit.aic)
    gam_errors.append(root_mean_squared_error(y.iloc[test], predict_gam(best, X.iloc[test])))
errors["GAM"] = np.array(gam_errors)
print(f"RMSE du GAM : {errors['GAM'].mean():.3f}")

# %% [markdown]
# C'est un peu mieux que 0,215. Nous verrons à la section 6 ce que vaut un si petit écart. Comme pour tout modèle, il reste à examiner les résidus (leçon 7) : ils sont dans `gam.resid_response`.

# %% [markdown] tags=["slide"]
# ## 3. Transformer aussi la réponse
#
# Fallait-il prendre le logarithme du prix ? **ACE** (*alternating conditional expectations*) cherche aussi une fonction $\theta$ :
#
# $$\theta(Y_i) = f_1(x_{1,i}) + \dots + f_p(x_{p,i}) + E_i.$$
#
# On minimise la SCR, avec $\theta(Y)$ centrée et **de variance 1** : sinon, tout annuler serait parfait.

# %% [markdown] tags=["slide"]
# ### ACE et AVAS
#
# > **Algorithme.** Au départ, $\theta(y)$ est $y$, centré et réduit.
# >
# > 1. Ajuster les $f_j$ à $\theta(y)$ par backfitting.
# > 2. Remplacer $\theta$ par le lissage de $\sum_j f_j$ **en fonction de $y$**.
# > 3. Centrer et réduire $\theta$, puis recommencer.

# %% [markdown] tags=["fragment"]
# **AVAS** change l'étape 2 : sa $\theta$, toujours croissante, vise des résidus de **variance constante**.

# %% [markdown]
# ACE maximise ainsi le $R^2$, et rien n'oblige sa $\theta$ à être croissante. AVAS (*additivity and variance stabilization*) estime l'écart type $s(u)$ des résidus selon la valeur ajustée $u$, puis applique à $\theta(y)$ la fonction
#
# $$g(t) = \int^t \frac{du}{s(u)}.$$
#
# Près de $u$, cette fonction multiplie les écarts par $g'(u) = 1/s(u)$, ce qui ramène partout leur écart type à 1 environ. Si $s(u)$ est proportionnel à $u$, $g$ est un logarithme.
#
# Ces deux méthodes, comme les deux suivantes, manquent à scikit-learn ; le paquet du cours les fournit avec les mêmes `fit` et `predict`. Après l'ajustement, `theta_` contient $\theta(y_i)$ pour chaque ligne, et `r2_` le $R^2$ de chaque tour, dont le premier ne transforme pas encore la réponse. Donnons-leur le prix **brut**.

# %% tags=["slide"]
price = windsor["price"]
ace, avas = Ace().fit(X, price), Avas().fit(X, price)
print(f"R² sans transformer le prix : {ace.r2_[0]:.2f}")
print(f"R² d'ACE : {ace.r2_[-1]:.2f}")
print(f"R² d'AVAS : {avas.r2_[-1]:.2f}")

# %% tags=["slide", "output-only", "folded"]
figure, (left, right) = vt.figure(1, 2, size=(9.5, 3.6))
order = price.argsort().to_numpy()
thousands = price.to_numpy()[order] / 1000
left.plot(thousands, ace.theta_[order], linewidth=2, label="ACE")
left.plot(thousands, avas.theta_[order], linewidth=2, label="AVAS")
left.plot(thousands, ((y - y.mean()) / y.std()).to_numpy()[order], "k--", label="Logarithme réduit")
left.set(title="La transformation θ", xlabel="Prix (milliers de dollars)")
left.legend(frameon=False)
spread = pd.Series(avas.effects_.std(axis=0), index=X.columns).sort_values()
right.barh(spread.index, spread)
right.set(title="Écart type de chaque effet (AVAS)")
figure

# %% [markdown]
# Personne n'a parlé de logarithme à AVAS, et sa courbe en est très proche. Celle d'ACE plafonne, et redescend même un peu pour les maisons les plus chères : elle gagne du $R^2$ en renonçant à les distinguer. Son $R^2$ est le plus grand, par construction ; mais deux $R^2$ calculés sur des réponses différentes ne disent pas qui prédit le mieux. À droite, une variable compte d'autant plus que son effet $f_j$ varie : le terrain reste en tête.
#
# Prédisent-elles mieux ? Leur `predict` revient à l'échelle de la réponse reçue. Donnons-leur donc ln(prix), pour que leur RMSE se compare aux précédentes.

# %%
for name, model in {"ACE": Ace(), "AVAS": Avas()}.items():
    errors[name] = rmse(model, X, y)
    print(f"RMSE, {name} : {errors[name].mean():.3f}")

# %% [markdown]
# Elles font jeu égal avec le modèle linéaire sélectionné, qui avait déjà la bonne transformation. Ces méthodes servent surtout à **suggérer** une transformation simple, que l'on utilise ensuite dans un modèle ordinaire.
#
# ### Exercice 13.3 · Retrouver une transformation
#
# Dans les données réelles `diabetes`, la colonne `y` mesure la progression de la maladie ; la cellule la nomme `progression`, car `y` désigne déjà ln(prix). Ajustez `Avas` sur les dix autres colonnes, puis comparez `theta_` à quatre transformations de `progression`, par un graphique ou par leur corrélation, `np.corrcoef(a, b)[0, 1]`. De laquelle est-elle le plus proche : `"identité"`, `"racine"`, `"logarithme"` ou `"inverse"` ?

# %%
diabetes = vt.load_data("diabetes")
progression = diabetes["y"]
# <solution>
theta = Avas().fit(diabetes.drop(columns="y"), progression).theta_
candidates = {
    "identité": progression,
    "racine": np.sqrt(progression),
    "logarithme": np.log(progression),
    "inverse": 1 / progression,
}
shape = max(candidates, key=lambda name: abs(np.corrcoef(theta, candidates[name])[0, 1]))
# </solution>
vt.exercise("13.3").check(shape)

# %% [markdown] tags=["solution"]
# $\theta$ n'est définie qu'à un changement d'origine et d'unité près : on cherche la candidate avec laquelle elle est **alignée**, pas celle qui lui est égale. Une courbe concave n'est pas toujours un logarithme.

# %% [markdown]
# > **C'est le moment de faire une pause.** Au retour, si le noyau a redémarré, réexécutez les cellules précédentes.

# %% [markdown] tags=["slide"]
# ## 4. MARS : choisir les nœuds et les variables
#
# **MARS** (*multivariate adaptive regression splines*) assemble des **charnières**. Avec $h(u) = \max(u, 0)$, un nœud $t$ donne la paire
#
# $$h(x_j - t) \quad\text{et}\quad h(t - x_j).$$
#
# Chaque valeur observée de chaque variable est un nœud possible : c'est un problème de **sélection**.

# %% [markdown]
# Simulons une réponse qui monte avec `x` jusqu'à 3, redescend jusqu'à 7, puis reste plate. La colonne `idle` n'a aucun effet. Pour un nœud donné, l'ajustement est une simple régression sur deux colonnes ; pour trouver le meilleur, on les essaie tous. `fit_pair` fait cette régression : `np.maximum(u, 0)` calcule $h(u)$ pour tout un vecteur, et la SCR du résultat se lit dans `.ssr`.

# %%
generator = np.random.default_rng(6)
toy = pd.DataFrame(generator.uniform(0, 10, (100, 2)).round(1), columns=["x", "idle"])
toy.attrs["label"] = "Données simulées."
toy_y = np.interp(toy["x"], [0, 3, 7, 10], [0, 6, 2, 2]) + generator.normal(scale=0.6, size=100)


def fit_pair(x, y, knot):
    hinges = np.column_stack([np.maximum(x - knot, 0), np.maximum(knot - x, 0)])
    return sm.OLS(y, sm.add_constant(hinges)).fit()


# %% tags=["slide", "output-only", "folded"]
figure, panels = vt.figure(1, 3, size=(10, 3.1), notes="Données simulées.")
grid, order = np.linspace(0, 10, 101), toy["x"].argsort().to_numpy()
panels[0].plot(grid, np.maximum(grid - 5, 0), linewidth=2.5, label="h(x − 5)")
panels[0].plot(grid, np.maximum(5 - grid, 0), "--", linewidth=2.5, label="h(5 − x)")
panels[0].set(title="Une paire de charnières", xlabel="x")
panels[0].legend(frameon=False)
panels[1].plot(toy["x"], toy_y, ".", color="lightgrey")
for knot in (3, 5):
    fitted = fit_pair(toy["x"], toy_y, knot).fittedvalues
    panels[1].plot(toy["x"].to_numpy()[order], fitted[order], linewidth=2, label=f"t = {knot}")
panels[1].set(title="Deux nœuds à l'essai", xlabel="x")
panels[1].legend(frameon=False)
knots = np.unique(toy["x"])[1:-1]
panels[2].plot(knots, [fit_pair(toy["x"], toy_y, knot).ssr for knot in knots], ".-")
panels[2].set(title="La SCR selon le nœud", xlabel="t")
figure

# %% [markdown]
# Chaque charnière est nulle d'un côté du nœud : la paire donne une ligne brisée, avec une pente de chaque côté. La SCR est minimale près du premier coude.
#
# ### Exercice 13.4 · Le meilleur nœud
#
# Écrivez `best_knot(x, y)`, qui renvoie le nœud de plus petite SCR. Essayez toutes les valeurs distinctes de `x` (`np.unique(x)` les donne triées), sauf la plus petite et la plus grande. Vous pouvez appeler `fit_pair`.


# %%
def best_knot(x, y):
    # <solution>
    return min(np.unique(x)[1:-1], key=lambda knot: fit_pair(x, y, knot).ssr)
    # </solution>


vt.exercise("13.4").check(best_knot)

# %% [markdown] tags=["solution"]
# On renvoie le nœud, pas sa SCR. Aux deux valeurs extrêmes, une des charnières serait nulle partout. MARS va plus loin : il espace les nœuds essayés et exige une dizaine d'observations de chaque côté, pour ne pas plier la courbe sur quelques points.

# %% [markdown] tags=["slide"]
# ### Deux passes
#
# > **Passe avant.** Partir de la constante. Ajouter la paire qui fait le plus baisser la SCR, et recommencer, jusqu'à un modèle **trop grand**.
# >
# > **Élagage.** Retirer un à un les termes, en faisant monter la SCR le moins possible. Parmi ces modèles, garder celui de plus petit **GCV**.

# %% [markdown]
# Vous reconnaissez une sélection ascendante, puis descendante. Comme la première est gloutonne, on la laisse aller trop loin : jusqu'à 21 termes, ou jusqu'à ce que le $R^2$ gagne moins de 0,001. Sur une variable qui a déjà sa paire, une seule charnière suffit pour un nouveau nœud, l'autre étant redondante. Une indicatrice entre telle quelle.
#
# Avec `max_degree=2`, la nouvelle paire peut être **multipliée** par un terme déjà présent : MARS trouve alors des interactions. Pour une réponse en oui ou non, les mêmes charnières servent de colonnes à une régression logistique.

# %% [markdown] tags=["slide"]
# ### La validation croisée généralisée
#
# Pour $M$ termes, constante comprise :
#
# $$GCV = \frac{SCR / n}{(1 - C/n)^2}, \qquad C = M + d\,\frac{M - 1}{2}.$$
#
# Les nœuds ont été **choisis sur les données** : chacun coûte $d$ paramètres de plus. On prend $d = 2$, ou 3 avec des interactions.

# %% [markdown]
# Par convention, on compte $(M-1)/2$ nœuds, un par paire de termes, même si certains sont des indicatrices : elles n'ont pas de nœud, mais ont été choisies sur les données, elles aussi. Le paquet R earth compte de la même façon. Malgré son nom, le GCV ne découpe pas les données : c'est une formule, cousine de l'AIC, qui approche l'erreur de la validation croisée à une observation par bloc.
#
# ### Exercice 13.5 · Élaguer à la main
#
# Sur $n = 60$ observations fictives, un élagage passe par les modèles ci-dessous. Calculez leurs quatre GCV, dans l'ordre, avec $d = 2$.
#
# | Termes $M$ | 9 | 7 | 5 | 3 |
# |:--|--:|--:|--:|--:|
# | SCR | 40 | 43 | 49 | 80 |

# %%
# <solution>
sizes, rss = np.array([9, 7, 5, 3]), np.array([40, 43, 49, 80])
cost = sizes + 2 * (sizes - 1) / 2
gcv = rss / 60 / (1 - cost / 60) ** 2
# </solution>
vt.exercise("13.5").check(gcv)

# %% [markdown] tags=["solution"]
# Le modèle à 5 termes gagne. Sans le coût des nœuds, c'est-à-dire avec $C = M$, on en aurait gardé 7.

# %% [markdown]
# ### Prédisez, puis essayez
#
# Le widget déroule les deux passes sur `toy`, en écourtant la première.

# %% [markdown] tags=["slide"]
# 1. Le premier nœud tombe près de 3. Où ira le deuxième ?
# 2. La variable `idle` entrera-t-elle pendant la passe avant ? Sera-t-elle dans le modèle retenu ?
# 3. Allez à la dernière étape. Que devient le modèle si un nœud ne coûte plus rien ?

# %% [markdown] tags=["slide"]
# ### Les deux passes de MARS

# %% tags=["fragment", "output-only"]
MarsPasses(Mars(max_terms=11), toy, toy_y)

# %% [markdown]
# Le deuxième nœud trouve l'autre coude. Ensuite, la passe avant ajuste du bruit, `idle` comprise : la SCR baisse encore, mais le GCV finit par remonter. L'élagage fait le ménage, et une variable qui perd toutes ses charnières **sort du modèle**. Si les nœuds sont gratuits, des termes inutiles survivent. Même avec $d = 2$, cela arrive sur d'autres tirages : comme l'AIC, le GCV est indulgent. Passons aux maisons.

# %% [markdown] tags=["slide"]
# ### MARS sur les maisons

# %%
mars = Mars().fit(X, y)
mars.summary().round(3)

# %% tags=["fragment", "output-only", "folded"]
# Le modèle est additif : figer une variable retire son effet, à une constante près.
effects = pd.DataFrame({name: mars.predict(X) - mars.predict(X.assign(**{name: 0})) for name in X})
curves = {"MARS": effects["lotsize"].to_numpy(), "GAM": gam.partial_values(0)[0]}
figure, (left, right) = vt.figure(1, 2, size=(9.5, 3.6))
order = X["lotsize"].argsort().to_numpy()
for (name, effect), style in zip(curves.items(), ["-", "--"], strict=True):
    left.plot(np.sort(X["lotsize"]), effect[order] - effect.mean(), style, linewidth=2, label=name)
left.set(title="Effet du terrain sur ln(prix)", xlabel="Terrain (milliers de pieds carrés)")
left.legend(frameon=False)
spread = effects.std().sort_values()
right.barh(spread.index, spread)
right.set(title="Écart type de chaque effet (MARS)")
figure

# %% [markdown]
# Les onze variables sont gardées (`mars.variables_` en donne la liste). Le terrain, entré le premier, reçoit deux nœuds et reste en tête, devant les salles de bains. Dans le tableau, attention aux charnières tournées vers la gauche : `h(3 - stories)` a un coefficient négatif, mais elle **diminue** quand `stories` augmente. Chaque niveau ajoute donc 0,105 au logarithme du prix, jusqu'au troisième ; le quatrième n'ajoute rien.
#
# ### Exercice 13.6 · Lire une pente
#
# D'après le tableau des coefficients, quelle est la pente de ln(prix) en fonction de `lotsize` pour un terrain de 5 000 pieds carrés ? Les coefficients arrondis suffisent.

# %%
# <solution>
coef = mars.summary()["Coefficient"]
slope = coef["h(lotsize - 4.079)"] - coef["h(6.4 - lotsize)"]
# </solution>
vt.exercise("13.6").check(slope)

# %% [markdown] tags=["solution"]
# En 5, deux charnières sont non nulles. `h(6.4 - lotsize)` apporte l'**opposé** de son coefficient, et `h(lotsize - 4.079)` son coefficient : $0{,}130 - 0{,}076$. La pente diminue à chaque nœud : c'est la courbe du GAM, en trois segments.

# %% [markdown]
# Ces nœuds font-ils mieux prédire ? Jugeons MARS sans interaction, puis avec.

# %%
for name, degree in {"MARS additif": 1, "MARS avec interactions": 2}.items():
    errors[name] = rmse(Mars(max_degree=degree), X, y)
    print(f"RMSE, {name} : {errors[name].mean():.3f}")

# %% [markdown]
# Non : le modèle linéaire sélectionné faisait 0,215. Chercher des nœuds dans toutes les variables coûte ici plus que ne rapporte la courbure du terrain.

# %% [markdown] tags=["slide"]
# ## 5. Les mélanges hiérarchiques d'experts
#
# Et s'il y avait plusieurs marchés, chacun avec son modèle linéaire, son **expert** ? Une **porte** logistique envoie chaque maison à droite avec la probabilité
#
# $$g(x) = \frac{1}{1 + e^{-(v_0 + v^\top x)}},$$
#
# et à gauche sinon. En empilant les portes, on obtient un arbre.

# %% tags=["slide", "output-only", "folded"]
figure, axes = vt.figure(size=(8, 3))
nodes = [(0, 2), (-2, 1), (2, 1), (-3, 0), (-1, 0), (1, 0), (3, 0)]
names = ["Porte A", "Porte B", "Porte C", "Expert 1", "Expert 2", "Expert 3", "Expert 4"]
for child, label in enumerate(["$1-g_A$", "$g_A$", "$1-g_B$", "$g_B$", "$1-g_C$", "$g_C$"], 1):
    ends = np.array([nodes[(child - 1) // 2], nodes[child]])
    axes.plot(*ends.T, color="grey")
    axes.text(*ends.mean(axis=0), label, ha="center", va="center", size=12, backgroundcolor="white")
for place, name in zip(nodes, names, strict=True):
    box = {"boxstyle": "round,pad=0.4", "color": "#2f7fd0" if place[1] else "#d55e00"}
    axes.text(*place, name, ha="center", va="center", size=12, color="white", bbox=box)
axes.set(xlim=(-3.8, 3.8), ylim=(-0.3, 2.3))
axes.axis("off")
figure

# %% [markdown] tags=["slide"]
# ### Prédire : une moyenne pondérée
#
# Le poids $\pi_k(x)$ de l'expert $k$ est le **produit** des probabilités le long de son chemin : par exemple, $\pi_2 = (1 - g_A)\,g_B$.
#
# Cet expert propose une loi normale de moyenne $\mu_k(x) = \beta_k + \alpha_k^\top x$ et de variance $\sigma_k^2$. On prédit
#
# $$\hat y = \sum_k \pi_k(x)\,\mu_k(x).$$

# %% [markdown]
# Ce modèle s'appelle **HME** (*hierarchical mixture of experts*). Les arbres de la leçon 14 coupent net, sur une seule variable, et mettent une constante dans chaque feuille. Ici, les frontières sont progressives et obliques, et les feuilles sont des régressions. En revanche, la forme de l'arbre est à fixer d'avance.
#
# ### Exercice 13.7 · Consulter les experts
#
# Pour une maison fictive, les portes de l'arbre ci-dessus donnent $g_A = 0{,}8$, $g_B = 0{,}4$ et $g_C = 0{,}25$. Les experts 1 à 4 annoncent 40, 60, 80 et 120 milliers de dollars. Que prédit le mélange, en milliers de dollars ?

# %%
g_a, g_b, g_c = 0.8, 0.4, 0.25
# <solution>
weights = np.array([(1 - g_a) * (1 - g_b), (1 - g_a) * g_b, g_a * (1 - g_c), g_a * g_c])
prediction = weights @ [40, 60, 80, 120]
# </solution>
vt.exercise("13.7").check(prediction)

# %% [markdown] tags=["solution"]
# Les quatre poids ont pour somme 1. L'expert 3 pèse le plus, mais tous ont leur mot à dire : c'est ce qui rend la prédiction continue.

# %% [markdown]
# Comment estimer tout cela ? En notant $\varphi_k(y \mid x)$ la densité normale de l'expert $k$, la log-vraisemblance est $\sum_i \ln \sum_k \pi_k(x_i)\,\varphi_k(y_i \mid x_i)$, et son maximum n'a pas de formule. Si l'on savait de quel expert relève chaque maison, il suffirait de faire des régressions. Si l'on connaissait les régressions, on devinerait l'expert de chaque maison. Une fois de plus, on alterne.

# %% [markdown] tags=["slide"]
# ### Estimer : l'algorithme EM
#
# > **E (espérance).** Calculer la **responsabilité** de chaque expert pour chaque observation :
# > $$r_{ik} = \frac{\pi_k(x_i)\,\varphi_k(y_i \mid x_i)}{\sum_l \pi_l(x_i)\,\varphi_l(y_i \mid x_i)},$$
# > où $\varphi_k$ est la densité de l'expert $k$.
# >
# > **M (maximisation).** Réajuster chaque expert par moindres carrés pondérés par les $r_{ik}$, et chaque porte par une régression logistique pondérée.

# %% [markdown]
# L'étape E est la formule de Bayes : un expert devient responsable des points qu'il explique bien. À l'étape M, chaque porte apprend à envoyer les points du côté de leurs responsables. La vraisemblance ne baisse jamais, mais le maximum atteint n'est que **local** : on essaie `n_init` départs au hasard. `MixtureOfExperts` ajoute une pénalité ridge, `alpha`, pour empêcher les pentes de s'emballer (comme à la leçon 8, les constantes ne sont pas pénalisées) ; c'est alors la vraisemblance pénalisée qui monte. Essayons un arbre de profondeur 2 sur quatre régimes simulés.

# %%
generator = np.random.default_rng(0)
position = np.sort(generator.uniform(0, 8, 300))
regime = (position // 2).astype(int)
signal = np.array([0, 8, -7, 10])[regime] + np.array([1.5, -2, 2, -1])[regime] * position
observed = signal + generator.normal(scale=0.25, size=300)
column = position.reshape(-1, 1)
mixture = MixtureOfExperts(depth=2, alpha=0.01, n_init=5).fit(column, observed)
print("Pentes des experts :", np.sort(mixture.coef_.ravel()).round(1))

# %% tags=["slide", "output-only", "folded"]
figure, (left, right) = vt.figure(1, 2, size=(9.5, 3.3), notes="Données simulées.")
left.plot(position, mixture.intercept_ + column * mixture.coef_.T, "--", linewidth=1.2)
left.plot(position, observed, ".", color="lightgrey", zorder=0)
left.plot(position, mixture.predict(column), color="black")
left.set(title="Les quatre experts, et leur mélange en noir", xlabel="x", ylim=(-1, 6))
right.plot(position, mixture.weights(column), linewidth=2)
right.set(title="Le poids de chaque expert", xlabel="x")
figure

# %% [markdown]
# Sans connaître les frontières, EM a confié un régime à chaque expert, et retrouvé à peu près les pentes simulées (−2 ; −1 ; 1,5 ; 2).

# %% [markdown] tags=["slide"]
# ### Y a-t-il plusieurs marchés à Windsor ?

# %% [markdown]
# Commençons par une seule porte et deux experts. Nous multiplions chaque coefficient par l'écart type de sa variable, pour pouvoir les comparer.

# %% tags=["fragment", "output-only"]
markets = MixtureOfExperts(depth=1).fit(X, y)
coefficients = pd.DataFrame(
    np.vstack([markets.gate_coef_, markets.coef_]),
    index=["Porte", "Expert de gauche", "Expert de droite"],
    columns=X.columns,
)
(coefficients * X.std()).T.round(2)

# %% [markdown]
# Les deux experts se ressemblent : le terrain y a le même effet, parmi les plus forts, et presque tous les signes concordent. Les niveaux comptent surtout à gauche, l'allée et la climatisation à droite. La porte mêle l'allée, les niveaux et les chambres, sans dessiner deux marchés que l'on saurait nommer. Aucun coefficient n'est mis à zéro : la méthode **ne sélectionne pas**, et un autre départ peut donner un autre partage. Elle est aussi gourmande : avec quatre experts et trois portes, il faut $7 \times 12 + 4 = 88$ paramètres.

# %%
for name, depth in {"2 experts": 1, "4 experts": 2}.items():
    errors[name] = rmse(MixtureOfExperts(depth=depth), X, y)
    print(f"RMSE, {name} : {errors[name].mean():.2f}")

# %% [markdown]
# Tous ces paramètres ne font pas mieux que le modèle linéaire sélectionné.

# %% [markdown] tags=["slide"]
# ## 6. Qui prédit le mieux ?
#
# Mêmes blocs, même réponse $\ln(\text{prix})$, et tout est réajusté dans chaque bloc.
#
# Ajoutons un concurrent, soufflé par le GAM : le modèle linéaire sélectionné, avec le **logarithme du terrain**.

# %%
errors["Linéaire, ln(terrain)"] = rmse(linear, X.assign(lotsize=np.log(X["lotsize"])), y)
by_fold = pd.DataFrame(errors)
print(f"RMSE avec ln(terrain) : {by_fold['Linéaire, ln(terrain)'].mean():.3f}")

# %% [markdown]
# Toutes ces RMSE se tiennent en un centième. Or certains blocs sont plus difficiles que d'autres, pour tout le monde : il est plus précis de calculer, **bloc par bloc**, l'écart au modèle linéaire sélectionné.

# %% tags=["slide", "output-only", "folded"]
gaps = by_fold.drop(columns="Linéaire sélectionné").sub(by_fold["Linéaire sélectionné"], axis=0)
gaps = gaps[gaps.mean().sort_values(ascending=False).index]
figure, axes = vt.figure(size=(8, 3.8))
for rank, name in enumerate(gaps):
    axes.plot(gaps[name], np.full(10, rank), ".", color="darkgrey")
axes.plot(gaps.mean(), gaps.columns, "D", label="Moyenne des dix blocs")
axes.axvline(0, color="grey", linestyle=":")
axes.set(xlabel="Écart de RMSE au modèle linéaire sélectionné (à gauche : mieux)")
axes.legend(frameon=False, loc="upper right")
figure

# %% [markdown] tags=["slide"]
# ### Le verdict sur `windsor`
#
# - Le logarithme du terrain gagne, de très peu, devant le GAM.
# - Les modèles les plus souples font un peu moins bien que le modèle linéaire.
# - Le terrain et les salles de bains comptent le plus, pour le GAM, AVAS et MARS.
# - Un modèle souple sert aussi à **découvrir une forme**, qu'un modèle simple exploite à moindres frais.

# %% [markdown]
# ACE et AVAS font à peu près jeu égal avec la référence. MARS et les experts font moins bien, surtout dans leur version la plus souple : ils ajoutent plus de variance qu'ils ne retirent de biais. Tous ces écarts sont petits, et changent de signe selon le bloc : un autre découpage pourrait modifier le classement.
#
# Le score du vainqueur est un peu optimiste : nous avons choisi son logarithme en regardant toutes les maisons, blocs de test compris. Sur d'autres données, la souplesse peut rapporter bien davantage.
#
# ### Exercice 13.8 · Quand la souplesse paie
#
# Voici un problème simulé, dû à Friedman : des effets très courbés, une interaction, et plusieurs variables inutiles. Ajustez `linear` et un MARS avec interactions sur toutes les lignes. Quelle variable MARS retient-il, que la sélection linéaire laisse de côté ? Après l'ajustement, les noms retenus par celle-ci sont dans `linear[0].get_feature_names_out()`. Comparez aussi leurs `rmse`.

# %%
values, target = make_friedman1(n_samples=200, n_features=8, noise=1, random_state=1)
friedman = pd.DataFrame(values, columns=[f"x{j}" for j in range(1, 9)])
# <solution>
flexible = Mars(max_degree=2).fit(friedman, target)
straight = linear.fit(friedman, target)[0].get_feature_names_out()
for name, model in {"Linéaire": linear, "MARS": flexible}.items():
    print(f"RMSE, {name} : {rmse(model, friedman, target).mean():.1f}")
missed = set(flexible.variables_) - set(straight)
# </solution>
vt.exercise("13.8").check(missed)

# %% [markdown] tags=["solution"]
# La vraie fonction est $10 \sin(\pi x_1 x_2) + 20\,(x_3 - 1/2)^2 + 10\,x_4 + 5\,x_5$. L'effet de `x3` est un U symétrique, de pente moyenne nulle : **une variable écartée par un modèle linéaire n'est pas forcément inutile**. Ici, MARS divise l'erreur par deux environ.

# %% [markdown] tags=["slide"]
# ## À retenir
#
# - Un **GAM** additionne des courbes, sans interaction ; le backfitting lisse tour à tour les résidus partiels.
# - **ACE** et **AVAS** suggèrent une transformation de la réponse.
# - **MARS** ajoute des charnières, puis élague : lui seul sélectionne.
# - Un **mélange d'experts** pondère des régressions par des portes.
# - Plus souple ne veut pas dire meilleur : comparez sur les mêmes blocs.

# %% [markdown]
# ## L'équivalent en R
#
# Il faut les paquets mgcv (livré avec R), acepack et earth.
#
# ```r
# library(mgcv)
# windsor <- read.csv("datasets/windsor.csv", stringsAsFactors = TRUE)
#
# additif <- gam(log(price) ~ s(lotsize) + bedrooms + bathrooms + stories + garage + driveway +
#                  recreation + fullbase + gasheat + aircon + prefer, data = windsor)
# summary(additif)                      # colonne edf : les ddl effectifs
# plot(additif, residuals = TRUE)
#
# x <- model.matrix(price ~ ., windsor)[, -1]
# plot(windsor$price, acepack::ace(x, windsor$price)$ty)
# plot(windsor$price, acepack::avas(x, windsor$price)$ty)
#
# library(earth)
# mars <- earth(log(price) ~ ., data = windsor, degree = 2)
# summary(mars)
# evimp(mars)                           # les variables qui comptent
# ```
#
# `gam` choisit $\lambda$ tout seul ; avec `select = TRUE`, il peut même annuler une courbe. acepack utilise un autre lisseur, et earth n'essaie pas tout à fait les mêmes nœuds : attendez-vous à des résultats voisins, pas identiques. Pour les mélanges d'experts, le paquet flexmix traite le cas d'un seul étage.
#
# ## Quiz

# %%
vt.quiz("13")
