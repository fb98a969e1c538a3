# %% [markdown] tags=["slide"]
# # Leçon 15 · Marges et réseaux
#
# **Objectifs.** À la fin de cette leçon, vous saurez :
#
# - expliquer, régler et évaluer une machine à vecteurs supports ;
# - ajuster un petit réseau de neurones ;
# - lire une sélection de variables sur un réseau bayésien ;
# - repérer des observations atypiques ;
# - comparer équitablement les méthodes du cours.

# %% [markdown]
# **Prérequis :** le BIC et la recherche pas à pas (leçons 5 et 6), ridge et la validation croisée (leçon 8), les pipelines de scikit-learn (leçon 12), les forêts et l'importance par permutation (leçon 14) ; pour le bilan, la leçon 13. **Durée :** deux heures, avec une pause après la section 5.

# %%
import numpy as np
import pandas as pd
from sklearn.feature_selection import RFE, RFECV, SelectKBest, f_classif
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import ConfusionMatrixDisplay, root_mean_squared_error
from sklearn.model_selection import GridSearchCV, KFold, LeaveOneGroupOut, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR, OneClassSVM

import varsel_teach as vt
from varsel_teach.display.palette import BLUE, GREEN, GREY, ORANGE
from varsel_teach.experiments.margin import cloud
from varsel_teach.widgets.margin import Margin

# %% [markdown] tags=["slide"]
# ## 1. Séparer avec une marge
#
# `colon` : 62 biopsies, 2 000 gènes. Avec autant de variables, une infinité d'hyperplans séparent sans erreur les tumeurs des tissus sains.
#
# **Lequel choisir ?**

# %% [markdown]
# Un **hyperplan** est une frontière d'équation $\beta + \sum_j \alpha_j x_j = 0$. La régression logistique de la leçon 9 ne sait pas choisir : quand les classes sont parfaitement séparées, sa vraisemblance n'a pas de maximum. Regardons le problème dans le plan, où un hyperplan est une droite, sur des points simulés.

# %% tags=["slide", "output-only", "folded"]
dots, sides = cloud("deux groupes", n=30)
dots = dots + np.outer(sides, [0.8, 0.6])  # on écarte les deux groupes
hard = SVC(kernel="linear", C=1000).fit(dots, sides)
figure, axes = vt.figure(1, 2, size=(7.4, 4.1), notes="Données simulées.", sharey=True)
for panel, title in zip(axes, ["Trois droites sans erreur", "La bande la plus large"], strict=True):
    panel.scatter(*dots.T, c=np.where(sides > 0, ORANGE, BLUE), s=18)
    panel.set(title=title, xlabel="$x_1$", xlim=(-4, 4), ylim=(-3.5, 3.5), aspect="equal")
axes[0].set_ylabel("$x_2$")
for direction in ([1, 0.25], [1, 1], [0.4, 1]):
    height = dots @ direction
    middle = (height[sides > 0].min() + height[sides < 0].max()) / 2
    axes[0].axline((middle / direction[0], 0), (0, middle / direction[1]), color=GREY)
(a1, a2), b = hard.coef_[0], hard.intercept_[0]
for level, style in ((-1, "--"), (0, "-"), (1, "--")):
    axes[1].axline((0, (level - b) / a2), slope=-a1 / a2, color="black", ls=style, lw=1)
axes[1].scatter(*hard.support_vectors_.T, s=110, facecolors="none", edgecolors="black")
figure

# %% [markdown]
# À gauche, les trois droites sont parfaites sur ces points, mais une droite qui frôle un groupe classera mal le prochain venu. À droite, on a fait passer entre les groupes la bande vide la plus large possible, la **marge**, et l'on prend son milieu. Elle ne repose que sur les points cerclés, les **vecteurs supports**. D'où le nom de la méthode : machine à vecteurs supports, ou SVM (*support vector machine*).

# %% [markdown] tags=["slide"]
# ### La largeur de la marge
#
# On code les classes $y_i = \pm 1$, et l'on prédit par le signe de
# $$f(x) = \beta + \alpha_1 x_1 + \dots + \alpha_p x_p.$$

# %% [markdown] tags=["fragment"]
# La distance de $x$ à la frontière vaut $|f(x)| / \|\alpha\|$. Plaçons les bords de la bande en $f = \pm 1$ : sa largeur est $2 / \|\alpha\|$.

# %% [markdown] tags=["fragment"]
# Il faut donc **minimiser $\|\alpha\|^2$**, sous les contraintes $y_i f(x_i) \geq 1$.

# %% [markdown]
# Ici $\|\alpha\|^2 = \sum_j \alpha_j^2$. On a le droit de placer les bords en $\pm 1$, car multiplier $f$ par un nombre positif ne déplace pas la frontière. Le produit $y_i f(x_i)$ est positif si le point est bien classé, et dépasse 1 s'il est en outre hors de la marge.
#
# Mais si les groupes se chevauchent, aucune droite ne respecte toutes les contraintes. On autorise alors les infractions, et on les fait payer.

# %% [markdown] tags=["slide"]
# ### La marge souple
#
# $$\min_{\beta,\,\alpha}\ \frac{1}{2} \|\alpha\|^2 + C \sum_{i=1}^n \max\big(0,\ 1 - y_i f(x_i)\big)$$
#
# Du bon côté de la marge, un point ne coûte rien. Sinon, il paie en proportion de son écart : c'est la perte **charnière** (*hinge*).

# %% [markdown] tags=["fragment"]
# Une perte plus une pénalité ridge, où $C$ joue le rôle de $1/\lambda$ : **un grand $C$ régularise peu.**

# %% [markdown]
# ### Exercice 15.1 · Le prix d'une droite
#
# Calculez le critère de la marge souple pour $f(x) = -1 + 2x_1 - x_2$, avec $C = 3$, sur les cinq points fictifs de `five`, dont `signs` donne les classes $y_i$. `five @ alpha` donne les cinq sommes $\sum_j \alpha_j x_{j,i}$, et `np.maximum(0, v)` remplace par zéro les valeurs négatives de `v`.

# %%
five = np.array([[2, 0], [1, 0.6], [0, 0.5], [0, 2], [1, 1.2]])
signs = np.array([1, 1, 1, -1, -1])
alpha = np.array([2, -1])
# <solution>
losses = np.maximum(0, 1 - signs * (five @ alpha - 1))
objective = alpha @ alpha / 2 + 3 * losses.sum()
# </solution>
vt.exercise("15.1").check(objective)

# %% [markdown] tags=["solution"]
# Le premier et le quatrième point sont hors de la marge et ne paient rien. Le troisième est mal classé. Le deuxième et le cinquième sont bien classés, mais **dans** la marge : ils paient aussi.

# %% [markdown] tags=["slide"]
# ### Seuls les vecteurs supports comptent
#
# À l'optimum, chaque point a un poids $\mu_i \in [0, C]$. En notant $\langle x, z \rangle = \sum_j x_j z_j$ le produit scalaire,
# $$\alpha = \sum_i \mu_i y_i x_i, \qquad f(x) = \beta + \sum_i \mu_i y_i \langle x_i, x \rangle.$$
#
# Au-delà de la marge, $\mu_i = 0$. Les points où $\mu_i > 0$ sont les **vecteurs supports**.

# %% [markdown]
# D'où vient cette formule ? (Vous pouvez sauter ce calcul en première lecture.) Notons $\xi_i \geq 0$ l'infraction du point $i$ : on minimise $\frac{1}{2}\|\alpha\|^2 + C\sum_i \xi_i$ sous les contraintes $y_i f(x_i) \geq 1 - \xi_i$. La méthode de Lagrange fait entrer chaque contrainte dans le critère, avec un prix positif, son **multiplicateur** : $\mu_i$ pour celle-ci, $\eta_i$ pour $\xi_i \geq 0$. Le critère devient
#
# $$\frac{1}{2}\|\alpha\|^2 + C\sum_i \xi_i - \sum_i \mu_i \big(y_i f(x_i) - 1 + \xi_i\big) - \sum_i \eta_i \xi_i.$$
#
# Annuler ses dérivées en $\alpha$, en $\beta$ et en $\xi_i$ donne $\alpha = \sum_i \mu_i y_i x_i$, puis $\sum_i \mu_i y_i = 0$, puis $\mu_i = C - \eta_i \leq C$. En reportant, il reste à maximiser, sous ces contraintes,
#
# $$\sum_i \mu_i - \frac{1}{2} \sum_{i,k} \mu_i \mu_k y_i y_k \langle x_i, x_k \rangle,$$
#
# où les points n'interviennent que par leurs produits scalaires. Ce problème, dit **dual**, a $n$ inconnues, quel que soit $p$ : 62 pour nos 2 000 gènes. L'algorithme améliore les $\mu_i$ deux par deux, et le problème n'a pas d'optimum local trompeur.
#
# Géométriquement, quand les groupes sont séparables et $C$ très grand, la frontière est la médiatrice du plus court segment qui relie leurs enveloppes convexes (dans le plan, l'élastique tendu autour de chaque groupe). Borner les $\mu_i$ par $C$ revient à rétrécir ces enveloppes, pour qu'un point isolé ne décide pas de tout.
#
# Vérifions, sur 60 points simulés par `cloud`, que l'on peut ne garder que les vecteurs supports. `SVC` est la SVM de classification, et `support_` contient leurs numéros de ligne.

# %% tags=["slide"]
points, labels = cloud("deux groupes")  # données simulées
machine = SVC(kernel="linear", C=1).fit(points, labels)
kept = machine.support_
again = SVC(kernel="linear", C=1).fit(points[kept], labels[kept])
print(f"α avec les {len(points)} points   :", machine.coef_[0].round(2))
print(f"α avec les {len(kept)} supports :", again.coef_[0].round(2))

# %% [markdown]
# Seize points suffisent à retrouver les coefficients. La SVM sélectionne donc des **observations**, pas des variables : comme avec ridge, aucun $\alpha_j$ n'est mis à zéro.

# %% [markdown] tags=["slide"]
# ## 2. Les noyaux
#
# Aucune droite ne sépare un disque de l'anneau qui l'entoure. Mais ajoutons les colonnes $x_1^2$ et $x_2^2$ : le cercle $x_1^2 + x_2^2 = r^2$ devient un hyperplan.

# %% [markdown] tags=["fragment"]
# Inutile de calculer ces colonnes, car la SVM n'utilise que des produits scalaires :
# $$\langle (x_1^2, \sqrt{2}\,x_1x_2, x_2^2),\ (z_1^2, \sqrt{2}\,z_1z_2, z_2^2) \rangle = \langle x, z \rangle^2.$$

# %% [markdown] tags=["slide"]
# ### Remplacer le produit scalaire
#
# $$f(x) = \beta + \sum_i \mu_i y_i \, K(x_i, x)$$
#
# | Noyau | $K(x, z)$ | `kernel=` |
# |:--|:--|:--|
# | linéaire | $\langle x, z \rangle$ | `"linear"` |
# | polynomial | $(\gamma \langle x, z \rangle + c)^d$ | `"poly"` |
# | gaussien | $\exp(-\gamma \sum_j (x_j - z_j)^2)$ | `"rbf"`, par défaut |

# %% [markdown]
# Le noyau gaussien mesure une ressemblance : il vaut 1 si $x = z$ et tend vers 0 avec la distance, d'autant plus vite que $\gamma$ est grand. Chaque vecteur support vote pour sa classe dans son voisinage. Toutes les variables entrent dans cette distance : il faut donc **les centrer et les réduire**, et une variable inutile brouille les voisinages.
#
# ### Prédisez, puis essayez

# %% [markdown] tags=["slide"]
# 1. Avec le noyau linéaire, vous diminuez $C$. La marge va-t-elle s'élargir ? Y aura-t-il plus ou moins de vecteurs supports ?
# 2. Passez à l'anneau. Une valeur de $C$ peut-elle sauver le noyau linéaire ? Quel noyau suffit ?
# 3. Revenez aux deux groupes, avec le noyau gaussien, $\gamma = 10$ et $C = 100$. Que deviendront les deux taux d'erreur ?

# %% [markdown] tags=["slide"]
# ### L'effet de $C$ et du noyau

# %% tags=["fragment", "output-only"]
Margin()

# %% [markdown]
# Quand $C$ diminue, les infractions coûtent moins cher : la marge s'élargit et englobe plus de points, qui deviennent tous des supports. Sur l'anneau, aucun $C$ ne sauve la droite, et le degré 2 suffit. Enfin, avec $\gamma = 10$, la frontière se contorsionne autour des points : plus aucune erreur d'apprentissage, mais 20 % d'erreurs sur de nouveaux points, contre 11 % pour une simple droite. C'est le surapprentissage.
#
# ### Exercice 15.2 · Prédire avec un noyau
#
# Écrivez `decision(x, support, weights, beta, gamma)`, qui renvoie le nombre $f(x)$ pour le noyau gaussien. `x` est un point, `support` a une ligne par vecteur support, et `weights` contient les produits $\mu_i y_i$. En numpy, `support - x` retranche `x` à chaque ligne, et `.sum(axis=1)` fait la somme de chaque ligne.


# %%
def decision(x, support, weights, beta, gamma):
    # <solution>
    squared_distances = ((support - x) ** 2).sum(axis=1)
    return beta + weights @ np.exp(-gamma * squared_distances)
    # </solution>


vt.exercise("15.2").check(decision)

# %% [markdown] tags=["solution"]
# C'est le calcul de la méthode `decision_function` d'une `SVC`, qui range ces ingrédients dans `support_vectors_`, `dual_coef_` et `intercept_`. Loin de tous les supports, il ne reste que $\beta$.

# %% [markdown] tags=["slide"]
# ## 3. Plusieurs classes : les voyelles
#
# `vowel` : 15 locuteurs prononcent six fois 11 voyelles, décrites par neuf mesures.
#
# Une SVM ne sépare que deux classes. On en ajuste donc une par paire, soit 55, et elles **votent**.

# %% [markdown]
# Ce sont les données réelles de la leçon 14. Nous voulons reconnaître les voyelles d'une personne **jamais entendue** : huit locuteurs serviront à apprendre, et les sept autres restent de côté pour le test.

# %%
vowel = vt.load_data("vowel")
sounds, spoken = vowel.drop(columns=["speaker", "vowel"]), vowel["vowel"]
train = vowel["speaker"] < 8  # ~train désigne les autres lignes

# %% [markdown] tags=["slide"]
# ### Régler $C$ et $\gamma$ : avec quels blocs ?

# %% [markdown]
# Il faut choisir $C$ et $\gamma$. `GridSearchCV` (leçon 12) essaie chaque couple ; `svc__C` désigne l'argument `C` de l'étape `svc`. À la leçon 14, des blocs tirés au hasard flattaient le score de la forêt. Faussent-ils aussi le choix des réglages ? Comparons deux découpages en huit blocs : au hasard, ou un locuteur par bloc avec `LeaveOneGroupOut`. Le score est la part de bonnes réponses.

# %% tags=["fragment"]
gaussian = make_pipeline(StandardScaler(), SVC())
grid = {"svc__C": [1, 100], "svc__gamma": [0.01, 0.1, 1]}

at_random = GridSearchCV(gaussian, grid, cv=KFold(8, shuffle=True, random_state=0))
at_random.fit(sounds[train], spoken[train])
by_speaker = GridSearchCV(gaussian, grid, cv=LeaveOneGroupOut())
by_speaker.fit(sounds[train], spoken[train], groups=vowel["speaker"][train])
print(by_speaker.best_params_)


# %% tags=["slide", "output-only", "folded"]
def grid_table(search):
    scores = search.cv_results_["mean_test_score"].reshape(2, 3)
    return pd.DataFrame(
        scores, [f"C = {c}" for c in grid["svc__C"]], [f"γ = {g}" for g in grid["svc__gamma"]]
    )


pd.concat(
    {"Au hasard": grid_table(at_random), "Par locuteur": grid_table(by_speaker)}, axis=1
).round(2)

# %% [markdown] tags=["fragment"]
# Au hasard, la même voix sert à apprendre et à tester. **Les blocs doivent imiter l'usage prévu.**

# %% [markdown]
# Avec ses meilleurs réglages, le découpage au hasard promet un quasi sans-faute : chaque son testé a presque toujours des jumeaux dans l'apprentissage, ses cinq répétitions. Il juge même excellent $\gamma = 1$, qui apprend les voix par cœur et qui est le pire choix pour un nouveau locuteur. Par locuteur, on plafonne à 0,53, avec deux couples presque à égalité. Qui dit vrai ? Le test tranchera.
#
# Il faut à la SVM des adversaires linéaires. Reprenons les deux de la leçon 14 : la logistique multinomiale sur les neuf mesures, et les onze logistiques sélectionnées par l'AIC. Mais l'AIC suppose des lignes indépendantes, tout comme les blocs tirés au hasard. Ajoutons donc une sélection descendante réglée **par locuteur**, comme la SVM : `RFECV` retire une à une la mesure aux plus petits coefficients, et choisit leur nombre par validation croisée.

# %%
one_vowel = make_pipeline(vt.StepwiseSelector(family="binomial"), LogisticRegression())
speakers = list(LeaveOneGroupOut().split(sounds[train], groups=vowel["speaker"][train]))
backward = RFECV(LogisticRegression(), cv=speakers)
rivals = {
    "Logistique complète": make_pipeline(StandardScaler(), LogisticRegression()),
    "Sélection par l'AIC": OneVsRestClassifier(one_vowel),
    "Sélection par locuteur": make_pipeline(StandardScaler(), backward),
}
for model in rivals.values():
    model.fit(sounds[train], spoken[train])
print("Gardées par RFECV :", ", ".join(sounds.columns[backward.support_]))

# %% [markdown] tags=["slide"]
# ### La SVM bat-elle le modèle linéaire sélectionné ?
#
# Part de bonnes réponses, sur les sept voix du test :

# %% tags=["fragment", "output-only"]
correct = pd.DataFrame()
for name, model in (rivals | {"SVM": by_speaker}).items():  # | réunit deux dictionnaires
    correct[name] = spoken[~train] == model.predict(sounds[~train])
by_voice = correct.groupby(vowel["speaker"]).mean()
summary = {"Moyenne": by_voice.mean(), "Pire voix": by_voice.min(), "Meilleure": by_voice.max()}
pd.DataFrame(summary).round(2)

# %% [markdown]
# Sur sept voix nouvelles, la SVM reconnaît 49 % des voyelles : seule la validation par locuteur donnait le bon ordre de grandeur. La logistique complète en reconnaît 37 %, le hasard une sur onze. Les onze logistiques de l'AIC font moins bien (31 %), et la sélection par locuteur, avec six mesures, un peu mieux (42 %) ; encore ce score est-il flatté, car c'est la meilleure de quatre sélections essayées sur ce test en préparant la leçon. Aucune ne rattrape la SVM : ici, la souplesse paie. Mais le score dépend bien plus de la voix que de la méthode, et nous n'avons que sept voix : ces écarts restent imprécis.

# %% [markdown] tags=["slide"]
# ### Les erreurs de la SVM, et ses variables

# %% [markdown]
# Avec un noyau gaussien, il n'y a plus de coefficient par variable. Pour savoir lesquelles comptent, on reprend l'importance par permutation de la leçon 14 : on mélange une colonne du test, et l'on mesure la baisse du score.

# %% tags=["fragment", "output-only", "folded"]
shuffled = permutation_importance(by_speaker, sounds[~train], spoken[~train], random_state=0)
figure, axes = vt.figure(1, 2, size=(9, 4))
ConfusionMatrixDisplay.from_estimator(
    by_speaker,
    sounds[~train],
    spoken[~train],
    ax=axes[0],
    cmap="Blues",
    colorbar=False,
    include_values=False,
    xticks_rotation="vertical",
)
axes[0].set(
    title="Confusions sur les voix nouvelles", xlabel="Voyelle prédite", ylabel="Voyelle prononcée"
)
pd.Series(shuffled.importances_mean, sounds.columns).sort_values().plot.barh(ax=axes[1], color=BLUE)
axes[1].set(title="Importance par permutation", xlabel="Baisse de la part de bonnes réponses")
figure

# %% [markdown]
# À gauche, plus une case est foncée, plus elle contient de sons ; les bonnes réponses sont sur la diagonale. À droite, `V2` et `V5` arrivent en tête, mais les neuf mesures servent toutes.
#
# ### Exercice 15.3 · Trouvez l'erreur
#
# Un camarade annonce qu'il reconnaît plus de neuf voyelles sur dix « chez n'importe qui » :
#
# ```python
# blocks = KFold(15, shuffle=True, random_state=0)
# accuracy = cross_val_score(gaussian, sounds, spoken, cv=blocks).mean()
# ```
#
# Corrigez son calcul, en gardant le modèle `gaussian` sans le régler, les 990 lignes et quinze blocs.

# %%
# <solution>
accuracy = cross_val_score(
    gaussian, sounds, spoken, cv=LeaveOneGroupOut(), groups=vowel["speaker"]
).mean()
# </solution>
vt.exercise("15.3").check(accuracy)

# %% [markdown] tags=["solution"]
# Chaque bloc doit être un locuteur entier. `KFold(15)` sans mélange y parvient aussi, mais par chance : le fichier est trié par locuteur, et tous ont autant de lignes. Le même piège guette dès que les lignes vont par familles : les visites d'un patient, ou les captures d'un village (leçon 10).

# %% [markdown] tags=["slide"]
# ## 4. Choisir des gènes avec une SVM
#
# > **Élimination récursive** (*RFE*), sur des variables réduites.
# >
# > 1. Ajuster une SVM linéaire.
# > 2. Retirer les variables de plus petits $|\alpha_j|$.
# > 3. Recommencer, jusqu'au nombre de variables voulu.
#
# C'est une sélection descendante qui fonctionne même si $p > n$.

# %% [markdown]
# Revenons aux données réelles `colon`, en logarithmes. Nous gardons 20 gènes, en en retirant 200 par tour (`step`) pour aller vite ; `RFE` prédit ensuite avec une SVM ajustée sur ces gènes. `StratifiedKFold` met à peu près la même part de tumeurs dans chaque bloc.

# %%
from sklearn.model_selection import StratifiedKFold, cross_validate

colon = vt.load_data("colon")
genes, tissue = np.log(colon.drop(columns="tissue").to_numpy()), colon["tissue"]
strata = StratifiedKFold(5, shuffle=True, random_state=0)
linear_svm = SVC(kernel="linear")

# %% [markdown] tags=["slide"]
# ### Que vaut cette sélection sur `colon` ?
#
# On mesure la part de bonnes réponses, en validation croisée.

# %% [markdown]
# Il y a deux façons de s'y prendre : choisir les gènes une fois pour toutes puis faire la validation croisée, ou mettre `RFE` dans le pipeline, qui refait le choix sans le bloc testé.

# %% tags=["fragment", "output-only"]
elimination = RFE(linear_svm, n_features_to_select=20, step=200)
chosen = elimination.fit_transform(StandardScaler().fit_transform(genes), tissue)
attempts = {
    "20 gènes choisis avant": (linear_svm, chosen),
    "20 gènes choisis dans les blocs": (make_pipeline(StandardScaler(), elimination), genes),
    "Les 2 000 gènes": (make_pipeline(StandardScaler(), linear_svm), genes),
}
for name, (model, columns) in attempts.items():
    print(f"{name} : {cross_val_score(model, columns, tissue, cv=strata).mean():.2f}")

# %% [markdown] tags=["fragment"]
# Le premier score est un mirage : **les biopsies testées ont servi à choisir les gènes.**

# %% [markdown]
# Le score honnête est 0,76, à comparer aux 40 bonnes réponses sur 62 que l'on obtient en disant toujours « tumeur ». Et la SVM fait mieux **sans** sélection (0,87) : sa pénalité la protège déjà. Avec 62 biopsies, ces scores restent imprécis.
#
# Et une régression logistique sélectionnée ? Le pas à pas séparerait vite les deux classes, et sa vraisemblance n'aurait plus de maximum : prenons le criblage par ANOVA de la leçon 12.

# %%
screened = make_pipeline(StandardScaler(), SelectKBest(f_classif, k=20), LogisticRegression())
scores = cross_val_score(screened, genes, tissue, cv=strata)
print(f"20 gènes criblés, puis logistique : {scores.mean():.2f}")

# %% [markdown]
# Avec 0,79, ce modèle tout simple vaut l'élimination récursive.
#
# Les 20 gènes de la SVM sont-ils au moins les mêmes d'un bloc à l'autre ? Avec `return_estimator=True`, `cross_validate` rend les cinq modèles ajustés. Pour `RFE`, `support_` n'a rien à voir avec les vecteurs supports : il contient un booléen par colonne, vrai si elle est gardée.

# %%
runs = cross_validate(
    make_pipeline(StandardScaler(), elimination), genes, tissue, cv=strata, return_estimator=True
)
times_kept = sum(run["rfe"].support_ for run in runs["estimator"])
print(f"{np.count_nonzero(times_kept)} gènes gardés au moins une fois")

# %% tags=["slide", "output-only", "folded"]
figure, axes = vt.figure(size=(6.4, 3))
axes.bar_label(axes.bar(range(1, 6), np.bincount(times_kept, minlength=6)[1:]))
axes.set(
    title="Cinq listes de 20 gènes", xlabel="Nombre de listes où figure le gène", ylabel="Gènes"
)
figure

# %% [markdown]
# Les cinq listes citent 66 gènes différents. Parmi eux, 43 n'apparaissent qu'une fois, et aucun ne figure partout. Une telle liste propose des pistes au biologiste ; elle ne désigne pas « les gènes du cancer ».
#
# ### Exercice 15.4 · Un test à cinq gènes
#
# Un laboratoire ne peut mesurer que **cinq** gènes. Quelle part de bonnes réponses pouvez-vous honnêtement lui annoncer ? Gardez `step=200` et les blocs `strata`.

# %%
# <solution>
five_genes = make_pipeline(StandardScaler(), RFE(linear_svm, n_features_to_select=5, step=200))
announced = cross_val_score(five_genes, genes, tissue, cv=strata).mean()
# </solution>
vt.exercise("15.4").check(announced)

# %% [markdown] tags=["solution"]
# On évalue toute la **procédure**, réduction et choix des gènes compris. On peut ensuite l'appliquer aux 62 biopsies pour livrer une liste, mais le score à annoncer reste celui-ci.

# %% [markdown] tags=["slide"]
# ## 5. Une marge pour la régression
#
# On retourne l'idée : les points doivent être **dans** une bande, de demi-hauteur $\varepsilon$.
#
# $$\min_{\beta,\,\alpha}\ \frac{1}{2} \|\alpha\|^2 + C \sum_{i=1}^n \max\big(0,\ |y_i - f(x_i)| - \varepsilon\big)$$
#
# C'est la **SVR** (*support vector regression*). Les noyaux s'y appliquent aussi.

# %% [markdown]
# Retrouvons les données réelles `windsor`, dont les 546 maisons nous suivront jusqu'au bilan. Comme le suggérait la leçon 13, nous prenons le logarithme du prix et de la surface du terrain (`lotsize`) ; `get_dummies` code les colonnes oui/non par 1 et 0.

# %%
windsor = vt.load_data("windsor")
X = pd.get_dummies(windsor.drop(columns="price"), drop_first=True, dtype=float)
X.columns = X.columns.str.removesuffix("_yes")
X["lotsize"] = np.log(X["lotsize"])
y = np.log(windsor["price"])

# %% tags=["slide", "output-only", "folded"]
lot = X[["lotsize"]].to_numpy()
along = np.linspace(lot.min(), lot.max(), 100)
figure, axes = vt.figure(1, 2, size=(9, 3.4), sharey=True)
for panel, epsilon in zip(axes, (0.1, 0.5), strict=True):
    tube = SVR(epsilon=epsilon, gamma=0.5).fit(lot, y)
    curve = tube.predict(along[:, None])
    panel.plot(lot, y, ".", color="lightgrey", ms=4)
    panel.plot(lot[tube.support_], y[tube.support_], ".", color=ORANGE, ms=4)
    panel.plot(along, curve, color=BLUE)
    panel.fill_between(along, curve - epsilon, curve + epsilon, color=BLUE, alpha=0.12)
    panel.set(
        title=f"ε = {epsilon} : {len(tube.support_)} supports", xlabel="ln(surface du terrain)"
    )
axes[0].set_ylabel("ln(prix)")
figure

# %% [markdown]
# Les vecteurs supports, en orange, sont cette fois les points hors de la bande ou sur son bord. Plus elle est large, moins ils sont nombreux.

# %% [markdown] tags=["slide"]
# ### La SVR sur `windsor`

# %% [markdown]
# Passons aux onze variables. Fixons une fois pour toutes cinq blocs, et une fonction qui renvoie l'erreur de chacun : la racine de l'erreur quadratique moyenne (RMSE). Le modèle à battre est le modèle linéaire sélectionné par le BIC, dont la sélection est refaite dans chaque bloc. (La leçon 13 prenait dix blocs et l'AIC : ses scores diffèrent un peu.)

# %%
folds = KFold(5, shuffle=True, random_state=0)


def fold_errors(model):
    # scikit-learn maximise ses scores : il renvoie l'opposé de l'erreur
    return -cross_val_score(model, X, y, cv=folds, scoring="neg_root_mean_squared_error")


def scaled(*steps):
    return make_pipeline(StandardScaler(), *steps)


def tuned(model, grid):
    inner = KFold(3, shuffle=True, random_state=1)
    return GridSearchCV(model, grid, cv=inner, scoring="neg_mean_squared_error")


# %% [markdown]
# `scaled` réduit les variables avant le modèle ; l'étoile de `*steps` lui permet de recevoir plusieurs étapes. `tuned` le règle par une validation croisée **intérieure** : passé à `fold_errors`, il choisit ses réglages sans voir le bloc testé. C'est la double validation croisée de la leçon 10.

# %% tags=["fragment", "output-only"]
selected_linear = make_pipeline(vt.StepwiseSelector(criterion="BIC"), LinearRegression())
svr = tuned(scaled(SVR()), {"svr__C": [0.3, 3], "svr__gamma": [0.003, 0.03]})

errors = {"Linéaire sélectionné": fold_errors(selected_linear), "SVR": fold_errors(svr)}
pd.DataFrame(errors).mean().round(3).to_frame("RMSE")

# %% [markdown]
# Match nul, ou presque. La section 6 dira de quelles variables se sert la SVR. En logarithmes, une erreur de 0,21 signifie que l'on se trompe typiquement d'environ 20 % sur le prix.
#
# Il reste une troisième sorte de SVM, à **une seule classe** : nous la verrons à la section 8. **C'est le moment de faire une pause.**

# %% [markdown] tags=["slide"]
# ## 6. Les réseaux de neurones
#
# Un **neurone** est une combinaison linéaire des variables, passée dans une fonction non linéaire :
# $$h_m(x) = \tanh\Big(b_m + \sum_{j=1}^p w_{j,m}\, x_j\Big).$$

# %% [markdown] tags=["fragment"]
# Un réseau à une **couche cachée** est une régression linéaire sur $M$ neurones :
# $$f(x) = \beta + \sum_{m=1}^M \alpha_m h_m(x).$$

# %% [markdown]
# La fonction $\tanh$ est une marche adoucie, qui monte de $-1$ à $1$. Sans elle, $f$ serait une combinaison de fonctions linéaires, donc linéaire. Avec elle, le réseau **fabrique ses propres variables**, en estimant les poids $w_{j,m}$ en même temps que les $\alpha_m$.

# %% [markdown] tags=["slide"]
# ### Apprendre les poids
#
# On minimise la SCR plus une pénalité ridge, $\lambda \big(\sum \alpha_m^2 + \sum w_{j,m}^2\big)$, en partant de poids **tirés au hasard** et en descendant la pente.

# %% [markdown] tags=["fragment"]
# Avec les résidus $e_i = y_i - f(x_i)$, et $\tanh' = 1 - \tanh^2$ :
# $$\frac{\partial\, SCR}{\partial \alpha_m} = -2 \sum_i e_i\, h_m(x_i),$$
# $$\frac{\partial\, SCR}{\partial w_{j,m}} = -2 \sum_i e_i\, \alpha_m \big(1 - h_m(x_i)^2\big)\, x_{j,i}.$$

# %% [markdown]
# Le résidu remonte de la sortie vers les entrées, multiplié au passage par les poids : c'est la **rétropropagation**. À chaque itération, on déplace les poids dans le sens opposé à ces dérivées. Contrairement à la SVM, le critère a des minimums locaux : le résultat dépend de la graine.

# %% [markdown] tags=["slide"]
# ### L'effet de $M$ et de $\lambda$

# %% [markdown]
# Dans `MLPRegressor`, $\lambda$ s'appelle `alpha`, et la méthode de descente `"lbfgs"` convient aux petits jeux de données. Essayons sur 20 points simulés autour d'une courbe connue.


# %%
from sklearn.neural_network import MLPClassifier, MLPRegressor


def network(neurons, penalty):
    return MLPRegressor(
        hidden_layer_sizes=[neurons],
        activation="tanh",
        alpha=penalty,
        solver="lbfgs",
        tol=1e-3,
        max_iter=5000,
        random_state=0,
    )


# %% tags=["fragment", "output-only", "folded"]
generator = np.random.default_rng(1)
x_wave = generator.uniform(-2, 2, (20, 1))
y_wave = np.sin(3 * x_wave[:, 0]) + generator.normal(0, 0.35, 20)
along = np.linspace(-2, 2, 200)[:, None]
figure, axes = vt.figure(
    1, 3, size=(10, 3.2), notes="Données simulées ; en tirets, la vraie courbe.", sharey=True
)
for panel, (neurons, penalty) in zip(axes, [(1, 0), (20, 0), (20, 0.03)], strict=True):
    net = network(neurons, penalty).fit(x_wave, y_wave)
    panel.plot(x_wave, y_wave, ".", color=GREY)
    panel.plot(along, np.sin(3 * along), "--", color=GREY)
    panel.plot(along, net.predict(along), color=BLUE)
    panel.set(title=f"M = {neurons}, λ = {penalty}", xlabel="x", ylim=(-2, 2))
axes[0].set_ylabel("y")
figure

# %% [markdown]
# Un neurone ne dessine qu'une marche. Sans pénalité, vingt neurones suivent le bruit et divaguent là où les points manquent. Avec une pénalité, les mêmes vingt neurones se rapprochent de la vraie courbe : on prend donc $M$ assez grand, et l'on règle $\lambda$.
#
# Il n'y a rien d'autre dans la boîte. Refaisons à la main les prédictions du dernier réseau, `net`, aux 20 abscisses `x_wave`, à partir de ses poids (`coefs_`) et de ses constantes (`intercepts_`) :

# %%
hidden = np.tanh(net.intercepts_[0] + x_wave @ net.coefs_[0])  # une colonne par neurone
by_hand = net.intercepts_[1] + hidden @ net.coefs_[1]
print("Mêmes prédictions :", np.allclose(by_hand[:, 0], net.predict(x_wave)))

# %% [markdown]
# Pour classer, on met une sortie par classe, et l'on transforme les sorties en probabilités, comme dans la régression logistique ; la déviance remplace la SCR.
#
# ### Exercice 15.5 · Compter les paramètres
#
# Pour `vowel`, on veut un réseau à une couche cachée de 20 neurones. Combien de paramètres faut-il estimer, constantes comprises ? Comparez ce nombre aux 528 sons d'apprentissage.

# %%
# <solution>
parameters = (9 + 1) * 20 + (20 + 1) * 11
# </solution>
vt.exercise("15.5").check(parameters)

# %% [markdown] tags=["solution"]
# Chacun des 20 neurones a neuf poids et une constante ; chacune des 11 sorties a 20 poids et une constante. Cela fait presque un paramètre par son : la pénalité est indispensable.

# %% [markdown]
# Ajustons ce réseau, avec $\lambda = 1$ et cinq graines.

# %%
seed_scores = []
for seed in range(5):
    classifier = MLPClassifier(
        [20], activation="tanh", alpha=1, solver="lbfgs", tol=1e-3, max_iter=2000, random_state=seed
    )
    voices = scaled(classifier).fit(sounds[train], spoken[train])
    seed_scores.append(voices.score(sounds[~train], spoken[~train]))

# %% [markdown] tags=["slide"]
# ### Que gagne-t-on avec un réseau ?

# %% tags=["fragment", "output-only", "folded"]
figure, axes = vt.figure(size=(7, 2.6))
axes.plot(seed_scores, ["Réseau, cinq graines"] * 5, "o", color=ORANGE)
for name, score in by_voice.mean()[::-1].items():
    axes.plot([score], [name], "o", color=BLUE if name == "SVM" else GREEN)
axes.set(
    title="vowel : sept voix nouvelles",
    xlabel="Part de bonnes réponses",
    xlim=(0.25, 0.6),
    ylim=(-0.5, 4.5),
)
figure

# %% [markdown]
# Le réseau bat lui aussi les trois modèles linéaires, et fait à peu près jeu égal avec la SVM. Mais son score bouge de plusieurs points avec la graine : n'annoncer que la meilleure serait tricher.
#
# Sur `windsor`, nous réglons $\lambda$ dans chaque bloc. `TransformedTargetRegressor` réduit aussi la réponse, puis remet les prédictions à l'échelle : la descente part ainsi du bon ordre de grandeur.

# %%
from sklearn.compose import TransformedTargetRegressor

neural = TransformedTargetRegressor(
    tuned(scaled(network(5, 1)), {"mlpregressor__alpha": [3, 10, 30]}), transformer=StandardScaler()
)
errors["Réseau de neurones"] = fold_errors(neural)
print(f"RMSE du réseau : {errors['Réseau de neurones'].mean():.2f}")

# %% [markdown]
# Encore 0,21. Les poids d'un réseau ne se lisent pas un à un, et aucun n'est nul.

# %% [markdown] tags=["slide"]
# ### Quelles variables comptent pour un réseau ?

# %% [markdown]
# Permutons chaque colonne dans le premier bloc, après avoir appris sur les quatre autres.

# %% tags=["fragment", "output-only", "folded"]
learn, test = next(folds.split(X))
importances = {}
for name, model in {"Linéaire sélectionné": selected_linear, "SVR": svr, "Réseau": neural}.items():
    model.fit(X.iloc[learn], y[learn])
    result = permutation_importance(
        model, X.iloc[test], y[test], scoring="neg_root_mean_squared_error", random_state=0
    )
    importances[name] = result.importances_mean
figure, axes = vt.figure(size=(8, 3.8))
pd.DataFrame(importances, X.columns).sort_values("SVR").plot.barh(
    ax=axes, width=0.8, color=[GREEN, BLUE, ORANGE]
)
axes.set(title="Importance par permutation, sur windsor", xlabel="Hausse de la RMSE")
figure

# %% [markdown]
# Les trois modèles racontent la même histoire : la surface du terrain d'abord, puis les salles de bains ; le nombre de chambres n'ajoute presque rien. Seul le modèle linéaire sélectionné se passe entièrement d'une variable, ici `recreation`.

# %% [markdown] tags=["slide"]
# ## 7. Les réseaux bayésiens
#
# Ici, les nœuds sont **les variables elles-mêmes**, reliées par des flèches, sans circuit. La loi de chacune est donnée sachant ses **parents**, d'où partent les flèches qu'elle reçoit :
#
# $$P(x_1, \dots, x_p) = \prod_{j=1}^p P\big(x_j \mid \text{parents de } x_j\big).$$

# %% [markdown]
# Malgré le nom, rien à voir avec les réseaux de neurones. Il n'y a plus de réponse privilégiée : on modélise toutes les variables ensemble, et ce sont les flèches **absentes** qui informent. Dans pluie → sol mouillé → chute, savoir qu'il a plu n'apprend plus rien sur le risque de chute quand on connaît l'état du sol.
#
# Pour des variables qualitatives, chaque facteur du produit est un tableau de fréquences. Une variable à $r$ modalités, dont les parents ont $q$ combinaisons possibles, coûte $q\,(r-1)$ paramètres. Chaque flèche améliore donc la vraisemblance $L$ et ajoute des paramètres : vous connaissez ce dilemme.

# %% [markdown] tags=["slide"]
# ### Chercher le graphe par le BIC
#
# > **Algorithme.** On part du graphe sans flèche.
# >
# > 1. Calculer le BIC, $-2 \ln L$ plus $\ln n$ par paramètre, pour chaque ajout, retrait ou retournement d'une flèche qui ne crée pas de circuit.
# > 2. Jouer le meilleur mouvement, tant que le BIC baisse.
#
# C'est la recherche pas à pas, sur des graphes.

# %% [markdown]
# La bibliothèque pyAgrum apprend des réseaux de variables qualitatives. Découpons donc le prix en trois classes de même effectif ou presque (`pd.qcut`), et coupons les autres variables numériques à leur médiane (`assign(**tableau)` remplace plusieurs colonnes à la fois).


# %%
import pyagrum as gum


def discretise(houses):
    numbers = houses.select_dtypes("number")
    classes = houses.assign(**(numbers > numbers.median()))
    classes["price"] = pd.qcut(houses["price"], 3, labels=["bas", "moyen", "haut"])
    return classes.astype(str)


classes = discretise(windsor)
table = pd.crosstab(classes["price"], classes["aircon"])
table.loc[["bas", "moyen", "haut"]]

# %% [markdown]
# La climatisation est rare dans les maisons bon marché, fréquente dans les plus chères. La flèche `price` → `aircon` vaut-elle son coût ? Elle ne change que le facteur d'`aircon` : sans elle, une seule fréquence ; avec elle, une par classe de prix.


# %%
def node_bic(counts):  # une ligne par combinaison des parents
    frequencies = counts / counts.sum(axis=1, keepdims=True)
    size = counts.shape[0] * (counts.shape[1] - 1)
    return -2 * (counts * np.log(frequencies)).sum() + size * np.log(counts.sum())


counts = table.to_numpy()
print(f"Sans la flèche : {node_bic(counts.sum(axis=0, keepdims=True)):.1f}")
print(f"Avec la flèche : {node_bic(counts):.1f}")

# %% [markdown]
# Le BIC baisse de près de cent points : c'est un très bon mouvement. Laissons pyAgrum les essayer tous. Le léger lissage lui permet de remplir les tableaux quand une combinaison de parents n'a jamais été observée.


# %% tags=["slide"]
def learn_graph(classes):
    learner = gum.BNLearner(classes)
    learner.useScoreBIC()
    learner.useGreedyHillClimbing()
    learner.useSmoothingPrior(1e-6)
    return learner.learnBN()


graph = learn_graph(classes)
print(f"{graph.sizeArcs()} flèches")

# %% [markdown] tags=["slide"]
# ### La couverture de Markov
#
# La **couverture de Markov** d'une variable réunit ses parents, ses enfants, et les autres parents de ses enfants.
#
# Quand on la connaît, le reste du graphe n'apprend **plus rien** sur cette variable. C'est une sélection de variables.

# %% [markdown]
# En effet, dans le produit, le prix n'apparaît que dans son propre facteur, avec ses parents, et dans ceux de ses enfants, avec leurs autres parents. Tout le reste se simplifie quand on calcule sa loi conditionnelle. Pourquoi les autres parents ? Pensez à pluie → sol mouillé ← arrosage : si le sol est mouillé, apprendre que l'on a arrosé rend la pluie moins probable.


# %%
def blanket_of(graph, target):
    nodes = gum.MarkovBlanket(graph, target).nodes()
    return sorted({graph.variable(node).name() for node in nodes} - {target})


blanket = blanket_of(graph, "price")
arcs = [(graph.variable(i).name(), graph.variable(j).name()) for i, j in graph.arcs()]
print("Hors de la couverture :", sorted(set(X.columns) - set(blanket)))
print("Écartées par step (BIC) :", list(X.columns[~selected_linear.fit(X, y)[0].support_]))

# %% tags=["slide", "output-only", "folded"]
ring = [
    "lotsize",
    "driveway",
    "garage",
    "aircon",
    "gasheat",
    "recreation",
    "fullbase",
    "prefer",
    "stories",
    "bedrooms",
    "bathrooms",
]
angles = np.linspace(0, 2 * np.pi, len(ring), endpoint=False)
places = {"price": (0, 0)} | {
    name: (np.cos(a), np.sin(a)) for name, a in zip(ring, angles, strict=True)
}
figure, axes = vt.figure(size=(8, 3.8))
boxes = {}
for name, place in places.items():
    colour = ORANGE if name == "price" else BLUE if name in blanket else GREY
    style = {"boxstyle": "round,pad=0.4", "color": colour}
    boxes[name] = axes.text(*place, name, color="white", ha="center", va="center", bbox=style)
for parent, child in arcs:
    ends = {"patchA": boxes[parent], "patchB": boxes[child], "shrinkA": 6, "shrinkB": 7}
    axes.annotate(
        "",
        places[child],
        places[parent],
        arrowprops={"arrowstyle": "-|>", "color": "black", **ends},
    )
axes.set(title="En bleu, la couverture de Markov du prix", xlim=(-1.2, 1.2), ylim=(-1.15, 1.15))
axes.set_axis_off()
figure

# %% [markdown]
# La couverture garde dix variables sur onze. `gasheat` y figure sans toucher le prix, comme autre parent d'`aircon`. Seule `bedrooms` reste dehors : d'après ce graphe, elle n'apprend rien sur le prix quand on connaît `bathrooms`. La recherche pas à pas l'écarte aussi, ainsi que `recreation`.
#
# **Ne lisez pas ces flèches comme des causes** : le prix n'agrandit pas le terrain. Les graphes A → B et A ← B décrivent les mêmes lois et ont le même BIC. De plus, la recherche ne trouve qu'un optimum local, et le découpage en classes perd de l'information.
#
# Cette sélection prédit-elle mieux ? Refaisons tout dans chaque bloc, découpage compris, puis ajustons un modèle linéaire sur la couverture.

# %%
blanket_errors, sizes = [], []
for learn, test in folds.split(X):
    names = blanket_of(learn_graph(discretise(windsor.iloc[learn])), "price")
    model = LinearRegression().fit(X.iloc[learn][names], y[learn])
    blanket_errors.append(root_mean_squared_error(y[test], model.predict(X.iloc[test][names])))
    sizes.append(len(names))
errors["Couverture de Markov"] = np.array(blanket_errors)
print(f"Variables gardées : {sizes} ; RMSE : {np.mean(blanket_errors):.2f}")

# %% [markdown]
# Une ou deux variables de moins, et toujours la même erreur à deux décimales. Le graphe ne fait pas mieux prédire ; il montre en revanche comment les variables sont liées **entre elles**.
#
# ### Exercice 15.6 · Votre couverture de Markov
#
# Écrivez `markov_blanket(arcs, target)`, sans pyAgrum. `arcs` est une liste de couples `(parent, enfant)`, comme celle que nous avons dessinée. La fonction renvoie les noms des variables de la couverture, dans n'importe quel ordre. Rappel : `{a for a, b in arcs if ...}` construit un ensemble, `|` réunit deux ensembles et `-` retire le second du premier.


# %%
def markov_blanket(arcs, target):
    # <solution>
    parents = {a for a, b in arcs if b == target}
    children = {b for a, b in arcs if a == target}
    other_parents = {a for a, b in arcs if b in children}
    return sorted((parents | children | other_parents) - {target})
    # </solution>


vt.exercise("15.6").check(markov_blanket)

# %% [markdown] tags=["solution"]
# La cible est elle-même un parent de ses enfants : il faut la retirer. Ses grands-parents, ses petits-enfants et ses frères n'ont pas de place réservée dans la couverture.

# %% [markdown] tags=["slide"]
# ## 8. Les observations atypiques
#
# Quelques lignes extrêmes peuvent décider d'une sélection. Comment les trouver, quand on ne peut plus tout dessiner ?
#
# | Méthode | Une ligne est atypique si… |
# |:--|:--|
# | Classification hiérarchique | elle rejoint les autres très tard |
# | Forêt contre du bruit | elle ressemble à une ligne inventée |
# | Forêt d'isolement | peu de coupures l'isolent |
# | SVM à une classe | elle sort de l'enveloppe du nuage |

# %% [markdown]
# Prenons les onze mesures, réelles, des 202 athlètes de `ais` : sang et morphologie. On commence toujours par regarder les variables une à une, et par les réduire.
#
# **La classification hiérarchique** part d'un groupe par ligne, et fusionne à chaque étape les deux groupes les plus proches. Avec le lien simple (`"single"`), la distance entre deux groupes est celle de leurs points les plus proches : un point isolé fusionne donc très tard. Le score d'une ligne sera la hauteur de sa première fusion.

# %%
from scipy.cluster.hierarchy import dendrogram, linkage

ais = vt.load_data("ais")
measures = ais.drop(columns=["sex", "sport"])
Z = StandardScaler().fit_transform(measures)
merges = linkage(Z, "single")  # par fusion : les deux groupes, puis leur distance
first_merge = {int(group): row[2] for row in merges for group in row[:2]}
oddness = pd.DataFrame({"Classification": [first_merge[i] for i in range(len(Z))]})

# %% [markdown]
# **Une forêt** a besoin de deux classes. Comme à la leçon 12, inventons la seconde, avec cette fois des lignes tirées uniformément entre le minimum et le maximum de chaque colonne. La forêt apprend à distinguer le vrai du faux, et une vraie ligne qu'elle prend pour une fausse est suspecte. On lit les votes hors sac (leçon 14), ceux des arbres qui n'ont pas vu la ligne.
#
# **La forêt d'isolement** se passe de seconde classe : ses arbres coupent au hasard, et l'on compte les coupures nécessaires pour isoler chaque ligne.
#
# **La SVM à une classe** cherche, avec un noyau gaussien, une région qui contient l'essentiel du nuage. Son réglage `nu` est à peu près la part des lignes laissées dehors.
#
# Pour ces deux dernières, `score_samples` est d'autant plus **bas** que la ligne est atypique ; nous changeons son signe.

# %%
from sklearn.ensemble import IsolationForest, RandomForestClassifier

fake = np.random.default_rng(0).uniform(Z.min(axis=0), Z.max(axis=0), Z.shape)
forest = RandomForestClassifier(oob_score=True, random_state=0)
forest.fit(np.vstack([Z, fake]), np.repeat([0, 1], len(Z)))
oddness["Forêt contre bruit"] = forest.oob_decision_function_[: len(Z), 1]
oddness["Isolement"] = -IsolationForest(random_state=0).fit(Z).score_samples(Z)
envelope = OneClassSVM(nu=0.1, gamma=0.02).fit(Z)
oddness["SVM"] = -envelope.score_samples(Z)
print(f"{(envelope.decision_function(Z) < -0.01).sum()} lignes nettement hors de l'enveloppe")

# %% [markdown]
# Ce nombre ne prouve rien : nous avons demandé d'en exclure environ une sur dix, et la SVM l'aurait fait sur des données irréprochables. Ce sont les **rangs** qui instruisent.

# %% [markdown] tags=["slide"]
# ### Six athlètes suspects
#
# Pour chaque méthode, le rang 1 est le plus atypique des 202.

# %% [markdown]
# Nous gardons les six plus petits rangs médians.

# %% tags=["fragment", "output-only"]
ranks = oddness.rank(ascending=False, method="min").astype(int)
suspects = ranks.median(axis=1).nsmallest(6).index
ais[["sex", "sport"]].join(ranks).loc[suspects]

# %% tags=["slide", "output-only", "folded"]
figure, axes = vt.figure(1, 2, size=(10, 3.6))
dendrogram(
    merges, 10, "lastp", ax=axes[0], color_threshold=0, above_threshold_color=BLUE, leaf_font_size=9
)
axes[0].set(
    title="Les dernières fusions",
    xlabel="Numéro de ligne, ou (effectif du groupe)",
    ylabel="Distance",
)
axes[1].plot(ais["Wt"], ais["Hc"], ".", color=GREY)
axes[1].plot(ais["Wt"][suspects], ais["Hc"][suspects], "o", color=ORANGE)
for i in suspects:
    axes[1].annotate(i, (ais["Wt"][i], ais["Hc"][i]), xytext=(4, 4), textcoords="offset points")
axes[1].set(title="Les six suspects", xlabel="Poids (kg)", ylabel="Hématocrite (%)")
figure

# %% [markdown]
# Les quatre méthodes ne donnent pas le même ordre, mais toutes placent ces six athlètes dans leurs quinze premiers. À gauche, l'arbre est très déséquilibré : des lignes seules rejoignent un gros groupe, et la 165 arrive bien après les autres. C'est un sprinteur à l'hématocrite hors norme. Les lignes 132, 159 et 162 sont les trois athlètes les plus lourds. La ligne 10 paraît banale à droite : deux variables ne montrent pas tout, et cette athlète réunit une grande taille et une forte masse grasse.
#
# **Atypique ne veut pas dire faux.** On vérifie la saisie, on refait l'analyse avec et sans ces lignes, et l'on dit ce qui change. On ne les supprime pas pour améliorer un score. Par exemple, ces six athlètes décident-ils des variables qui expliquent l'hémoglobine ?

# %%
for name, rows in {"Avec": measures, "Sans": measures.drop(index=suspects)}.items():
    print(f"{name} les six :", ", ".join(vt.step("Hg ~ .", rows, criterion="BIC").terms))

# %% [markdown]
# Non : le BIC retient les trois mêmes. On garde donc toutes les lignes, et l'on signale cette vérification.
#
# ### Exercice 15.7 · Atypique en quoi ?
#
# La ligne 98 est une gymnaste. Sur laquelle des onze mesures est-elle le plus loin de la moyenne, en nombre d'écarts types ? Donnez le nom de la colonne.

# %%
# <solution>
culprit = pd.Series(Z[98], measures.columns).abs().idxmax()
# </solution>
vt.exercise("15.7").check(culprit)

# %% [markdown] tags=["solution"]
# C'est sa taille, à plus de trois écarts types **sous** la moyenne : sans valeur absolue, on la manque. Pour une gymnaste, cette mesure n'a rien d'une erreur de saisie.

# %% [markdown] tags=["slide"]
# ## 9. Toutes les méthodes, sur les mêmes blocs
#
# Qui prédit le mieux le prix des maisons de `windsor` ?
#
# - Mêmes lignes, mêmes variables, **mêmes blocs**.
# - Réduction, sélection et réglages se font **sans le bloc testé**.
# - Deux repères : la moyenne seule, et le modèle linéaire complet.
#
# **Écrivez votre pronostic avant de continuer.**

# %% [markdown]
# D'abord les méthodes linéaires. `LassoCV` et `RidgeCV` choisissent eux-mêmes leur $\lambda$.

# %%
from sklearn.cross_decomposition import PLSRegression
from sklearn.decomposition import PCA
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LassoCV, RidgeCV

penalties = np.logspace(-2, 3, 20)
components = [1, 3, 6, 11]
linear_methods = {
    "Moyenne seule": DummyRegressor(),
    "Linéaire complet": LinearRegression(),
    "Lasso": scaled(LassoCV(cv=KFold(3, shuffle=True, random_state=1))),
    "Ridge": scaled(RidgeCV(penalties)),
    "PCR": tuned(scaled(PCA(), LinearRegression()), {"pca__n_components": components}),
    "PLS": tuned(PLSRegression(), {"n_components": components}),
}
errors |= {name: fold_errors(model) for name, model in linear_methods.items()}

# %% [markdown]
# L'opérateur `|=` ajoute ces résultats au dictionnaire `errors`. Viennent ensuite les modèles de la leçon 13. Notre modèle additif (GAM) remplace la surface du terrain, seule variable continue, par une base de splines, avec une pénalité ridge ; `make_column_transformer` ne transforme que cette colonne, et laisse passer les autres. AVAS représente les méthodes qui transforment la réponse, et le mélange a deux experts.

# %%
from sklearn.compose import make_column_transformer
from sklearn.preprocessing import SplineTransformer

from varsel_teach.methods.ace import Avas
from varsel_teach.methods.mars import Mars
from varsel_teach.methods.mixture_of_experts import MixtureOfExperts

splines = make_column_transformer(
    (SplineTransformer(n_knots=4), ["lotsize"]), remainder="passthrough"
)
curved_methods = {
    "GAM": make_pipeline(splines, RidgeCV(penalties)),
    "AVAS": Avas(),
    "MARS": Mars(),
    "Mélange d'experts": MixtureOfExperts(depth=1),
}
errors |= {name: fold_errors(model) for name, model in curved_methods.items()}

# %% [markdown]
# Et enfin les arbres de la leçon 14. Pour que le calcul reste court, les trois ensembles ont des réglages usuels, fixés d'avance.

# %%
from sklearn.ensemble import BaggingRegressor, GradientBoostingRegressor, RandomForestRegressor
from sklearn.tree import DecisionTreeRegressor

tree_methods = {
    "Arbre": tuned(DecisionTreeRegressor(random_state=0), {"min_samples_leaf": [5, 10, 20]}),
    "Bagging": BaggingRegressor(n_estimators=50, random_state=0),
    "Boosting": GradientBoostingRegressor(max_depth=2, random_state=0),
    "Forêt": RandomForestRegressor(max_features=1 / 3, min_samples_leaf=3, random_state=0),
}
errors |= {name: fold_errors(model) for name, model in tree_methods.items()}

# %% [markdown]
# Voici le bilan, dans l'ordre du cours. Le « R² validé » est la part de l'erreur quadratique de la moyenne seule que la méthode fait disparaître : un $R^2$ mesuré sur des maisons nouvelles.

# %% [markdown] tags=["slide"]
# ### Le bilan sur `windsor`

# %% tags=["fragment", "output-only", "folded"]
order = [
    "Moyenne seule",
    "Linéaire complet",
    "Linéaire sélectionné",
    "Lasso",
    "Ridge",
    "PCR",
    "PLS",
    *curved_methods,
    *tree_methods,
    "SVR",
    "Réseau de neurones",
    "Couverture de Markov",
]
by_fold = pd.DataFrame(errors)[order]
squared = (by_fold**2).mean()
results = pd.DataFrame(
    {"RMSE": by_fold.mean(), "R² validé": 1 - squared / squared["Moyenne seule"]}
)
results = results.round(2).rename_axis("Méthode").reset_index()
halves = [results[:9], results[9:].set_axis(range(9))]  # côte à côte, pour tenir sur un écran
pd.concat(halves, axis=1).set_axis([""] * 9)

# %% [markdown]
# Toutes les méthodes font bien mieux que la moyenne seule, et **aucune ne bat nettement le modèle linéaire** : la plupart sont à 0,21. L'arbre seul est le moins bon (0,26) ; le bagging, la forêt et le boosting le corrigent, sans rattraper la régression.
#
# Certains blocs sont plus difficiles que d'autres, pour toutes les méthodes. Pour voir plus fin, on calcule donc l'écart au modèle linéaire sélectionné **bloc par bloc**.

# %% [markdown] tags=["slide"]
# ### L'écart au modèle linéaire, bloc par bloc

# %% tags=["fragment", "output-only", "folded"]
gaps = by_fold.drop(columns="Moyenne seule").sub(by_fold["Linéaire sélectionné"], axis=0)
gaps = gaps[gaps.mean().sort_values(ascending=False).index]
figure, axes = vt.figure(size=(9, 4.2))
axes.axvline(0, color=GREY, lw=1)
for name, gap in gaps.items():
    axes.plot(gap, [name] * len(gap), ".", color=BLUE, alpha=0.6)
axes.plot(gaps.mean(), gaps.columns, "D", color=ORANGE, ms=6)
axes.set(
    title="Un point par bloc ; en orange, la moyenne",
    xlabel="Écart de RMSE au modèle linéaire sélectionné (à gauche : mieux)",
)
figure

# %% [markdown]
# La SVR arrive en tête d'un cheveu, avec le Lasso, ridge, PCR, PLS… et le modèle complet. Leur avance sur le modèle sélectionné est d'environ 1 % de l'erreur. Avec 546 maisons pour onze variables, il y a peu de variance à économiser : ici, la sélection **simplifie** le modèle, elle ne l'améliore pas. Et comme le logarithme du prix est à peu près additif, les méthodes souples n'ont presque rien à découvrir.
#
# Ne couronnez pas la première ligne. Ces cinq blocs partagent leurs données d'apprentissage, nos grilles de réglages sont petites, et choisir le meilleur de dix-sept scores est encore une sélection (leçon 11). À précision égale, on garde le modèle que l'on sait expliquer.
#
# ### Exercice 15.8 · Un concurrent de plus
#
# `KNeighborsRegressor(10)` prédit la moyenne de `y` sur les dix maisons les plus proches, au sens de la distance euclidienne. Faites-le concourir dans les règles. De combien sa RMSE moyenne dépasse-t-elle celle du modèle linéaire sélectionné ? L'écart est petit : reprenez les erreurs de `errors`, sans les arrondir.

# %%
from sklearn.neighbors import KNeighborsRegressor

# <solution>
neighbours = fold_errors(scaled(KNeighborsRegressor(10)))
excess = (neighbours - errors["Linéaire sélectionné"]).mean()
# </solution>
vt.exercise("15.8").check(excess)

# %% [markdown] tags=["solution"]
# Comme la SVM, cette méthode repose sur des distances : il faut réduire les variables, dans le pipeline. Elle ne bat pas le modèle linéaire.

# %% [markdown] tags=["slide"]
# ### Aucune méthode ne gagne partout
#
# | Données | Situation | Ce que nous avons vu |
# |:--|:--|:--|
# | `windsor` | effets à peu près additifs | le modèle linéaire suffit |
# | `vowel` | frontières courbes | le noyau gaussien bat le linéaire, même sélectionné |
# | `colon` | $p \gg n$ | pénaliser fait mieux que garder 20 gènes |

# %% [markdown] tags=["slide"]
# ## À retenir
#
# - Une **SVM** maximise la marge ; on réduit les variables et l'on règle $C$ et le noyau.
# - Un **réseau de neurones** fabrique ses variables ; il faut le pénaliser.
# - Aucun des deux ne sélectionne de lui-même.
# - La **couverture de Markov** est une sélection, pas une liste de causes.
# - Une ligne **atypique** s'examine avant tout retrait.

# %% [markdown] tags=["slide"]
# ## Conclusion du cours
#
# 1. Dites d'abord votre but : **expliquer ou prédire**.
# 2. Commencez par le **modèle linéaire** : c'est lui qu'il faut battre.
# 3. Faites **payer la complexité** : AIC, BIC, $\lambda$, marge.
# 4. Validez **toute la procédure**, sur des blocs qui imitent l'usage.
# 5. Vérifiez la **stabilité** de la sélection, et méfiez-vous des p-valeurs qui la suivent.

# %% [markdown]
# Nous étions partis d'une question simple : quelles variables faut-il garder ? Vous savez maintenant qu'elle a rarement une seule réponse. L'intérêt d'une variable dépend des autres, du critère et de l'échantillon. Un bon rapport ne donne donc pas seulement une liste : il dit comment elle a été obtenue, ce qu'elle vaut sur des données nouvelles, et ce qui aurait pu la changer. À vous de l'écrire, sur vos propres données, dans la leçon 16.
#
# ## L'équivalent en R
#
# ```r
# library(e1071)  # SVM
# library(nnet)   # réseau à une couche cachée
# set.seed(1)
# vowel <- read.csv("datasets/vowel.csv", stringsAsFactors = TRUE)
# windsor <- read.csv("datasets/windsor.csv", stringsAsFactors = TRUE)
# ais <- read.csv("datasets/ais.csv", stringsAsFactors = TRUE)
#
# app <- subset(vowel, speaker < 8, -speaker)
# test <- subset(vowel, speaker >= 8, -speaker)
# machine <- svm(vowel ~ ., data = app, kernel = "radial", cost = 100, gamma = 0.01)
# mean(predict(machine, test) == test$vowel)
# reseau <- nnet(vowel ~ ., data = app, size = 20, decay = 0.5, maxit = 500, trace = FALSE)
# mean(predict(reseau, test, type = "class") == test$vowel)
#
# svm(log(price) ~ ., data = windsor, type = "eps-regression")
#
# Z <- scale(ais[, -(1:2)])
# plot(hclust(dist(Z), method = "single"))
# enveloppe <- svm(Z, type = "one-classification", nu = 0.1, gamma = 0.02)
# head(order(enveloppe$decision.values))  # R numérote les lignes à partir de 1
# ```
#
# `svm` réduit les variables par défaut, contrairement à `SVC` et à `nnet`. `tune.svm` règle `cost` et `gamma`, mais sur des blocs tirés au hasard. Pour les réseaux bayésiens, le paquet bnlearn, à installer, fournit `hc` (la recherche du graphe) et `mb` (la couverture de Markov).
#
# ## Quiz

# %%
vt.quiz("15")
