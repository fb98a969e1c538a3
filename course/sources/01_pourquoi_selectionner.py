# %% [markdown] tags=["slide"]
# # Leçon 1 · Pourquoi sélectionner ?
#
# **Objectifs.** À la fin de cette leçon, vous saurez :
#
# - dire ce que coûte une variable de trop, ou de moins ;
# - distinguer modèle explicatif et modèle prédictif ;
# - compter les modèles possibles ;
# - ajuster le modèle complet par le calcul matriciel ;
# - mener le test global de Fisher.

# %% [markdown]
# **Prérequis :** la leçon 0, la régression linéaire, le produit de matrices et le principe d'un test. **Durée :** 90 minutes.

# %%
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats

import varsel_teach as vt
from varsel_teach.widgets.overfitting import Overfitting

# %% [markdown] tags=["slide"]
# ## 1. Faut-il garder toutes les variables ?
#
# Pour expliquer une réponse $y$, on dispose de $p$ **variables candidates**. Parmi elles :
#
# - certaines sont **inutiles** : elles n'apprennent rien sur $y$ ;
# - d'autres sont **redondantes** : très corrélées, elles répètent la même information.
#
# **Lesquelles garder ? Et que veut dire « le meilleur modèle » ?**

# %% [markdown]
# Pour prévoir le loyer d'un appartement, la pointure du propriétaire est inutile. La surface et le nombre de pièces sont toutes deux liées au loyer, mais quand on connaît l'une, l'autre apprend peu. On pourrait se dire que, dans le doute, autant tout garder : au pire, un coefficient sera proche de zéro. Mettons cette idée à l'épreuve.

# %% [markdown] tags=["slide"]
# ### Deux façons de mesurer l'erreur
#
# L'**erreur quadratique moyenne** est la moyenne des $(y_i - \hat y_i)^2$, où $\hat y_i$ est la prédiction du modèle. On peut la calculer :
#
# - sur les **lignes de l'ajustement**, que le modèle a déjà vues ;
# - sur de **nouvelles lignes**, qui n'ont pas servi à estimer ses coefficients.

# %% [markdown]
# Avec des données **simulées**, on connaît la vérité et l'on fabrique autant de nouvelles lignes que l'on veut. Dans le widget, $y = x_1 + x_2 + x_3 + E$, où $E$ est un bruit d'écart type $\sigma$. Le curseur fait entrer les variables dans l'ordre : les trois utiles, puis jusqu'à 22 autres, tirées au hasard sans aucun lien avec $y$.

# %% [markdown] tags=["slide"]
# ### Prédisez, puis essayez
#
# 1. Ramenez le curseur à 0, puis revenez à 3. Que font les deux erreurs ?
# 2. Jusqu'à 25, vous n'ajouterez que du bruit. L'erreur d'ajustement (en bleu) va-t-elle monter, stagner ou baisser ? Et l'autre ?
# 3. Est-ce un coup de malchance ? Tirez d'autres échantillons.
# 4. L'écart sera-t-il plus grand avec $n = 500$ ?

# %% tags=["slide", "output-only"]
Overfitting()

# %% [markdown]
# Tant qu'on ajoute des variables utiles, les deux erreurs baissent. Ensuite, elles se séparent. Sur le premier échantillon, entre 3 et 25 variables, l'erreur bleue tombe de 0,62 à 0,05, pendant que l'erreur orange grimpe de 1,10 à 5,73 : le modèle qui semble presque parfait prédit moins bien que la simple moyenne. À droite, ses points bleus collent à la diagonale et ses points orange s'éparpillent.
#
# D'un échantillon à l'autre, l'ampleur change, pas la tendance. Avec $n = 500$, les dégâts sont minimes : ce qui compte est le nombre de variables **par rapport au nombre de lignes**. Coller à son échantillon au point de mal prédire les autres porte un nom.

# %% [markdown] tags=["slide"]
# ### Le surapprentissage
#
# Ajouter une variable ne fait **jamais** monter l'erreur d'ajustement : les moindres carrés peuvent toujours lui donner un coefficient nul.

# %% [markdown] tags=["fragment"]
# S'ils trouvent mieux avec une variable inutile, c'est qu'ils ajustent **le bruit** de l'échantillon. Sur de nouvelles lignes, ce bruit a changé : le coefficient ne fait plus qu'ajouter de l'erreur.

# %% [markdown]
# On peut chiffrer le phénomène. Pour un modèle à $q$ variables qui contient toutes les variables utiles, on démontre que l'erreur quadratique moyenne a pour espérance
#
# $$\sigma^2\left(1 - \frac{q+1}{n}\right) \text{ sur les lignes de l'ajustement,} \qquad \sigma^2\left(1 + \frac{q+1}{n}\right) \text{ sur de nouvelles mesures de } y$$
#
# faites aux mêmes valeurs des $x_j$. Chaque variable inutile fait donc **gagner en apparence** $\sigma^2/n$, et **perdre en réalité** autant. Quand les $x_j$ changent aussi, comme dans le widget, la perte est plus lourde encore.
#
# Refaisons l'expérience sans le widget. On simule 20 variables, dont les trois premières sont utiles, et l'on met de côté toutes les lignes sauf 40. Les colonnes se nomment `y`, `x1`, `x2`… ; `seed` fixe le tirage, comme `set.seed` dans R. La méthode `predict` applique un modèle aux lignes qu'on lui donne.

# %%
simulated = vt.simulate(n=1040, p=20, coef=[1, 1, 1], seed=1)  # données simulées
train, new = simulated.iloc[:40], simulated.iloc[40:]

true_model = vt.lm("y ~ x1 + x2 + x3", train)
print(f"Lignes de l'ajustement : {np.mean(true_model.resid**2):.2f}")
print(f"Nouvelles lignes : {np.mean((new['y'] - true_model.predict(new)) ** 2):.2f}")

# %% [markdown]
# Même le vrai modèle se trompe : aucune variable ne peut prévoir le bruit, dont la variance vaut ici $\sigma^2 = 1$.
#
# ### Exercice 1.1 · Le prix des variables inutiles
#
# Ajustez sur `train` le modèle qui contient les 20 variables simulées. Quelle est son erreur quadratique moyenne sur les lignes de `new` ?

# %%
# <solution>
large_model = vt.lm("y ~ .", train)
new_error = np.mean((new["y"] - large_model.predict(new)) ** 2)
# </solution>
vt.exercise("1.1").check(new_error)

# %% [markdown] tags=["solution"]
# On ajuste sur `train` et l'on prédit sur `new`, sans jamais réajuster. Ce modèle contient toutes les bonnes variables, et il prédit pourtant nettement moins bien que le vrai : il a dû estimer 17 coefficients de plus avec les mêmes 40 lignes.

# %% [markdown] tags=["slide"]
# ### Aussi simple que possible, mais pas plus
#
# | Trop de variables | Trop peu de variables |
# |:--|:--|
# | Un modèle difficile à interpréter | Des liens intéressants manqués |
# | Des mesures payées pour rien | Une information perdue |
# | De mauvaises prédictions : on ajuste le bruit | De mauvaises prédictions : on rate le signal |

# %% [markdown]
# À qualité comparable, on préfère donc le modèle le plus simple : c'est le principe de **parcimonie**. Encore faut-il savoir à quoi le modèle va servir.

# %% [markdown] tags=["slide"]
# ## 2. Expliquer ou prédire ?
#
# > Un modèle est **prédictif** si ses variables permettent de bien prévoir la réponse, quelle qu'en soit la raison.
#
# > Un modèle est **explicatif** si ses variables ont un vrai lien de **cause à effet** avec la réponse, comme dans une loi physique ou chimique.

# %% [markdown]
# Le nombre de parapluies ouverts dans la rue renseigne très bien sur la pluie qui tombe, mais les fermer ne fera pas revenir le soleil : le modèle est seulement prédictif. La masse suspendue à un ressort, elle, cause son allongement : changez-la, il change. Ce second modèle est explicatif, et il prédit bien aussi.
#
# La bonne question est donc : **si j'agis sur cette variable, la réponse bougera-t-elle ?** Une régression ne suffit pas à y répondre, et les modèles vraiment explicatifs sont rares. Pour prédire, deux modèles aux variables différentes peuvent convenir aussi bien l'un que l'autre ; pour expliquer, il faut les bonnes variables.
#
# ### Exercice 1.2 · Glaces et coups de soleil
#
# Dans une station balnéaire, le nombre de glaces vendues dans la journée annonce très bien le nombre de clients qui viendront le soir à la pharmacie pour un coup de soleil. Le coefficient est très significatif, et les prévisions se confirment l'été suivant. Ce modèle est-il `"explicatif"`, `"prédictif"`, `"les deux"` ou `"aucun"` des deux ? Gardez les guillemets dans votre réponse.

# %%
# <solution>
kind = "prédictif"
# </solution>
vt.exercise("1.2").check(kind)

# %% [markdown] tags=["solution"]
# Le pharmacien peut s'en servir pour prévoir ses stocks. Mais interdire les glaces n'éviterait aucun coup de soleil : les deux ont une cause commune, le beau temps. Une petite p-valeur signale une liaison, pas une cause.

# %% [markdown] tags=["slide"]
# ## 3. Combien de modèles ?
#
# Prenons trois variables $x_1$, $x_2$, $x_3$. Pour l'individu $i$, on note $x_{j,i}$ la valeur de $x_j$, et $y_i$ la réponse, réalisation d'une variable aléatoire $Y_i$. Le **modèle complet** est
#
# $$Y_i = \beta + \alpha_1 x_{1,i} + \alpha_2 x_{2,i} + \alpha_3 x_{3,i} + E_i, \qquad 1 \le i \le n.$$

# %% [markdown]
# La constante $\beta$ (*intercept* en anglais) et l'erreur aléatoire $E_i$ figurent dans tous nos modèles. Combien peut-on en écrire, en gardant ou non chaque variable ? Comptez avant de lire la suite.

# %% [markdown] tags=["slide"]
# ### Huit modèles pour trois variables
#
# | Variables | Modèle |
# |:-:|:--|
# | 3 | $Y_i=\beta+\alpha_1x_{1,i}+\alpha_2x_{2,i}+\alpha_3x_{3,i}+E_i$ |
# | 2 | $Y_i=\beta+\alpha_1x_{1,i}+\alpha_2x_{2,i}+E_i$ |
# | 2 | $Y_i=\beta+\alpha_1x_{1,i}+\alpha_3x_{3,i}+E_i$ |
# | 2 | $Y_i=\beta+\alpha_2x_{2,i}+\alpha_3x_{3,i}+E_i$ |
# | 1 | $Y_i=\beta+\alpha_1x_{1,i}+E_i$ |
# | 1 | $Y_i=\beta+\alpha_2x_{2,i}+E_i$ |
# | 1 | $Y_i=\beta+\alpha_3x_{3,i}+E_i$ |
# | 0 | $Y_i=\beta+E_i$ |

# %% [markdown]
# Cela fait $1 + 3 + 3 + 1 = 8$ modèles. On oublie souvent le dernier, qui prédit la même valeur pour tout le monde. Attention aussi : $\beta$ et $\alpha_1$ gardent leur nom d'une ligne à l'autre, mais pas leur valeur.
#
# Python sait dresser cette liste : `combinations(variables, q)` énumère les façons de choisir $q$ éléments. Dans une formule, `1` désigne la constante.

# %%
for q in (3, 2, 1, 0):
    for chosen in combinations(["x1", "x2", "x3"], q):
        print("y ~ " + " + ".join(["1", *chosen]))

# %% [markdown] tags=["slide"]
# ### Avec $p$ variables : $2^p$ modèles
#
# Chaque variable est gardée ou écartée : deux possibilités, $p$ fois de suite. **Une candidate de plus double le nombre de modèles.**

# %% tags=["fragment", "folded"]
counts = pd.DataFrame({"p": [3, 5, 10, 20, 30]})
counts["Modèles"] = 2 ** counts["p"]
counts.set_index("p").rename_axis(index=None, columns="p")

# %% [markdown]
# On retrouve ce total en comptant par taille : il y a $\binom{p}{q}$ modèles à $q$ variables, et $\sum_{q=0}^{p} \binom{p}{q} = 2^p$. Avec 30 variables, on dépasse le milliard : à raison de mille ajustements par seconde, il faudrait plus de douze jours. On ne pourra donc pas toujours tout essayer.
#
# ### Exercice 1.3 · Des variables imposées
#
# Une étude médicale compte 15 variables candidates. Le médecin exige que deux d'entre elles, l'âge et le poids, figurent dans le modèle. Combien de modèles reste-t-il à comparer ?

# %%
# <solution>
model_count = 2 ** (15 - 2)
# </solution>
vt.exercise("1.3").check(model_count)

# %% [markdown] tags=["solution"]
# Il ne reste que 13 décisions à prendre, soit 8 192 modèles, y compris celui qui ne contient que l'âge et le poids. Chaque variable imposée divise le total par deux.

# %% [markdown] tags=["slide"]
# ## 4. Une question d'immunologie
#
# Quand une **cellule dendritique** rencontre un microbe, elle émet des signaux chimiques. Les **lymphocytes T auxiliaires** (Th) y répondent, notamment en sécrétant de l'interféron gamma, **IFNg**.
#
# **Quels signaux influencent la quantité d'IFNg ?**

# %% tags=["fragment", "folded"]
# Ce code ne fait que dessiner le schéma : inutile de l'étudier.
figure, axes = vt.figure(size=(9, 2.8))
axes.set(xlim=(-0.5, 4.4), ylim=(-2.6, 2.6))
axes.axis("off")
cell, signal = {"boxstyle": "round,pad=0.6", "fc": "0.93"}, {"boxstyle": "round", "fc": "#cfe3f7"}
stages = {0: "Virus, bactérie\nou champignon", 1.1: "Cellule\ndendritique", 3.1: "Lymphocyte\nTh"}
for x, text in stages.items():
    axes.text(x, 0, text, ha="center", va="center", size=11, bbox=cell)
axes.text(4.1, 0, "$y$ : IFNg", ha="center", va="center", size=12, bbox=signal | {"fc": "#f8d9bf"})
arrows = [((0.4, 0), (0.78, 0)), ((3.43, 0), (3.83, 0))]
for j, name in enumerate(["IL12", "IL1", "IL6", "IL4", "IL5"], start=1):
    axes.text(2.1, 3 - j, f"$x_{j}$ : {name}", ha="center", va="center", size=12, bbox=signal)
    arrows += [((1.42, (3 - j) / 5), (1.83, 3 - j)), ((2.37, 3 - j), (2.76, (3 - j) / 5))]
for start, end in arrows:
    axes.annotate("", end, start, arrowprops={"arrowstyle": "->", "color": "0.3"})
figure

# %% [markdown]
# Les cinq signaux sont des interleukines, d'où leur nom. Les immunologistes cherchent des causes : ils veulent un modèle **explicatif**. Comme la régression ne peut pas le garantir, l'étude se fait en trois temps.

# %% [markdown] tags=["slide"]
# ### Une étude en trois étapes
#
# 1. **Créer les données.** Dans $n = 100$ expériences, on perturbe des cellules dendritiques, on mesure les cinq signaux, on ajoute des lymphocytes Th, puis on mesure l'IFNg.
# 2. **Modéliser.** Le statisticien retient $q$ signaux parmi $p = 5$.
# 3. **Valider.** Les biologistes vérifient chaque signal retenu par une nouvelle expérience.

# %% [markdown]
# Si IL12 est retenu, par exemple, on en donnera directement à des lymphocytes Th, pour voir si leur production d'IFNg change. Cette fois, on **agit** sur la variable : c'est cette troisième étape qui établit la cause. La sélection ne fait que désigner les suspects, et elle peut se tromper de deux façons.

# %% [markdown] tags=["slide"]
# ### Trouver le juste milieu
#
# | | Signal retenu | Signal écarté |
# |:--|:--|:--|
# | **Il agit sur l'IFNg** | une découverte | **un mécanisme manqué** |
# | **Il n'agit pas** | **une expérience coûteuse pour rien** | une économie |
#
# Plus on est sévère, moins on paie d'expériences inutiles, mais plus on risque d'oublier un signal important.

# %% [markdown] tags=["slide"]
# ### Il faut un critère et une procédure
#
# Le **critère** note chaque modèle ; il dépend de l'objectif.
#
# - À maximiser : $R^2$, $R^2$ ajusté (leçon 3).
# - À minimiser : AIC, BIC (leçon 5).
#
# La **procédure** cherche le modèle le mieux noté, en essayant les $2^p$ (leçon 3) ou en avançant pas à pas (leçon 6).

# %% [markdown]
# Un avant-goût : l'AIC et le BIC s'écrivent tous deux $-2\ln L + 2\,(p+1)\,f(n)$. Le premier terme, calculé à partir de la *vraisemblance* $L$ (leçon 4), diminue quand l'ajustement s'améliore. Le second fait payer chacun des $p+1$ coefficients, avec $f(n) = 1$ pour l'AIC et $f(n) = \ln(n)/2$ pour le BIC. C'est une façon de corriger l'optimisme de l'erreur d'ajustement sans disposer de nouvelles lignes.

# %% [markdown] tags=["slide"]
# ### Les données `immuno`
#
# Ces données sont **reconstruites** : elles redonnent les résultats du cours magistral, mais leurs lignes ne sont pas de vraies mesures.

# %% tags=["fragment"]
immuno = vt.load_data("immuno")
immuno.head(6)

# %% [markdown]
# Une ligne est une expérience. Remarquez les échelles : l'IFNg tourne autour de 10, quand IL6 va ici de 0 à plus de 200 000.
#
# Le fichier du cours magistral n'est pas public. Nos 100 lignes ont été **calculées** pour redonner les nombres qu'il imprime : coefficients, tests, critères. Seules les six premières et les deux dernières viennent du polycopié, qui les affiche arrondies. Vous retrouverez donc ses résultats, mais ne tirez aucune conclusion biologique d'un point isolé ou de la forme d'un nuage. `vt.data_card("immuno")` donne les détails.
#
# > **Si vous avez le vrai fichier.** Déposez-le dans le dossier de ce notebook et, dans la cellule ci-dessus, remplacez la première ligne par :
# >
# > ```python
# > immuno = vt.read_table("immuno.csv")
# > immuno = immuno[["IFNg", "IL12", "IL1", "IL6", "IL4", "IL5"]]
# > ```
# >
# > `vt.read_table` reconnaît seul les séparateurs, la virgule décimale et les classeurs Excel. Exécutez ensuite tout le notebook à nouveau. Les exercices restent corrigés d'après les données reconstruites. Le polycopié écrit parfois « INFg » : c'est la même variable.
#
# ### Les corrélations
#
# La méthode `corr` donne la corrélation de chaque paire de colonnes.

# %% tags=["slide"]
immuno.corr().round(2)  # données reconstruites

# %% [markdown]
# Aucun signal n'est très lié à l'IFNg : le mieux placé est IL12 (0,38). En revanche, certains sont liés entre eux, IL1 avec IL6 (0,61) et IL4 avec IL5 (0,48). Il y a donc de la redondance ; la leçon 2 en montrera les conséquences.

# %% [markdown] tags=["slide"]
# ## 5. Le modèle complet
#
# Pour $1 \le i \le n$, on suppose que $y_i$ est la réalisation de
#
# $$Y_i = \beta + \sum_{j=1}^{5} \alpha_j x_{j,i} + E_i, \qquad E_i \overset{iid}{\sim} \mathcal{N}(0, \sigma^2).$$
#
# On le note $M_6$, ou $M_{p+1}$ : l'indice compte les **coefficients**, constante comprise. Le modèle sans variable est $M_1$.

# %% [markdown]
# « iid » signifie que les erreurs sont indépendantes et de même loi : ici gaussienne, centrée, de même variance $\sigma^2$ dans toutes les expériences. Plutôt que d'écrire ces 100 équations, empilons-les.

# %% [markdown] tags=["slide"]
# ### L'écriture matricielle : $Y = X\theta + E$
#
# $$\underbrace{\begin{pmatrix}Y_1\\Y_2\\\vdots\\Y_n\end{pmatrix}}_{Y}=\underbrace{\begin{pmatrix}1&x_{1,1}&\cdots&x_{5,1}\\1&x_{1,2}&\cdots&x_{5,2}\\\vdots&\vdots&&\vdots\\1&x_{1,n}&\cdots&x_{5,n}\end{pmatrix}}_{X}\underbrace{\begin{pmatrix}\beta\\\alpha_1\\\vdots\\\alpha_5\end{pmatrix}}_{\theta}+\underbrace{\begin{pmatrix}E_1\\E_2\\\vdots\\E_n\end{pmatrix}}_{E}$$
#
# avec $E \sim \mathcal{N}(0, \sigma^2 I_n)$. La **colonne de 1** porte la constante. Sélectionner des variables, c'est choisir des colonnes de $X$.

# %% [markdown]
# Construisons ces matrices. `to_numpy()` change une colonne en array, `np.ones(n)` crée la colonne de 1 et `np.column_stack` colle des colonnes côte à côte, comme `cbind` dans R. La dernière ligne ne sert qu'à l'affichage : elle montre les deux premières et les deux dernières expériences.

# %% tags=["slide"]
signals = ["IL12", "IL1", "IL6", "IL4", "IL5"]
n, p = len(immuno), len(signals)

Y = immuno["IFNg"].to_numpy()  # données reconstruites
X = np.column_stack([np.ones(n), immuno[signals]])

print(f"X : {X.shape} ; Y : {Y.shape}")
pd.DataFrame(X, columns=["Intercept", *signals]).assign(Y=Y).iloc[[0, 1, -2, -1]]

# %% [markdown]
# $X$ a une ligne par expérience et une colonne par coefficient : 100 lignes et 6 colonnes. On a affiché à sa droite $Y$, qui n'a qu'une dimension, d'où `(100,)`. Il reste à estimer $\theta$.

# %% [markdown] tags=["slide"]
# ### Les moindres carrés
#
# On cherche le $\theta$ qui minimise la somme des carrés des écarts :
#
# $$\|Y - X\theta\|^2 = Y^\top Y - 2\,\theta^\top X^\top Y + \theta^\top X^\top X\,\theta.$$

# %% [markdown] tags=["fragment"]
# Son gradient, $-2X^\top Y + 2X^\top X\theta$, s'annule lorsque $X^\top X\,\theta = X^\top Y$.

# %% [markdown] tags=["fragment"]
# Si $X^\top X$ est inversible,
#
# $$\hat\theta = (X^\top X)^{-1} X^\top Y.$$

# %% [markdown]
# La fonction minimisée est convexe : ce point est bien son minimum. Et $X^\top X$ est inversible dès qu'aucune colonne de $X$ n'est une combinaison linéaire des autres, ce qui demande au moins $p+1$ lignes.
#
# Dans numpy, `X.T` est la transposée et `@` le produit matriciel. `np.linalg.solve(A, b)` résout le système $A\theta = b$, ce qui est plus précis que de calculer l'inverse. Pour l'affichage, `zip` parcourt de front les noms et les valeurs (`strict=True` vérifie qu'il y en a autant) ; `:10` réserve dix caractères, et `e` demande la notation scientifique.

# %% tags=["slide"]
theta = np.linalg.solve(X.T @ X, X.T @ Y)

names = ["Intercept", *signals]
for name, value in zip(names, theta, strict=True):
    print(f"{name:10}{value:11.3e}")

# %% [markdown]
# La notation `9.696e-05` se lit $9{,}696 \times 10^{-5}$. Ce coefficient paraît minuscule, mais il s'exprime par unité d'IL12 : **les autres signaux restant fixés**, 10 000 unités d'IL12 de plus vont avec presque une unité d'IFNg de plus. La taille d'un coefficient dépend de l'unité de sa variable ; elle ne dit pas si la variable est importante.
#
# ### Exercice 1.4 · Trouvez l'erreur
#
# Une camarade veut les coefficients du modèle `IFNg ~ IL12 + IL4`. Son code s'exécute sans message d'erreur, mais le résultat n'est pas celui de R :
#
# ```python
# X2 = immuno[["IL12", "IL4"]].to_numpy()
# theta2 = np.linalg.solve(X2.T @ X2, X2.T @ Y)
# ```
#
# Corrigez-le, et donnez le vecteur $\hat\theta$ de ce modèle, rangé comme dans l'écriture matricielle.

# %%
# <solution>
X2 = np.column_stack([np.ones(n), immuno[["IL12", "IL4"]]])
theta2 = np.linalg.solve(X2.T @ X2, X2.T @ Y)
# </solution>
vt.exercise("1.4").check(theta2)

# %% [markdown] tags=["solution"]
# Sans colonne de 1, on impose $\beta = 0$, et les deux pentes se déforment pour compenser. Une formule ajoute la constante d'elle-même ; avec des matrices, c'est à vous de le faire. Affichez `theta2` : les coefficients d'IL12 et d'IL4 ne sont plus ceux du modèle complet.

# %% [markdown] tags=["slide"]
# ### Ce que le modèle n'explique pas
#
# Les **résidus** sont les écarts $y_i - \hat y_i$, où $\hat Y = X\hat\theta$. On pose
#
# $$SCR = \sum_{i=1}^n (y_i - \hat y_i)^2, \qquad SCT = \sum_{i=1}^n (y_i - \bar y)^2,$$
#
# $$\hat\sigma^2 = \frac{SCR}{n-p-1}, \qquad R^2 = 1 - \frac{SCR}{SCT}.$$

# %% [markdown]
# $SCR$ est la somme des carrés **résiduelle**, $SCT$ la somme des carrés **totale**. On divise la première par $n-p-1$, le nombre de **degrés de liberté** (ddl) résiduels, et non par $n$ : nous avons vu à la section 1 que $SCR/n$ sous-estime $\sigma^2$, et ce diviseur corrige exactement le biais.

# %% tags=["slide"]
residuals = Y - X @ theta
rss = np.sum(residuals**2)  # SCR
tss = np.sum((Y - Y.mean()) ** 2)  # SCT
sigma = np.sqrt(rss / (n - p - 1))
quartiles = np.quantile(residuals, [0, 0.25, 0.5, 0.75, 1])

print("Min, Q1, médiane, Q3, max :", quartiles.round(4))
print(f"SCR = {rss:.2f} ; SCT = {tss:.2f} ; R² = {1 - rss / tss:.4f}")
print(f"Écart type résiduel : {sigma:.3f} sur {n - p - 1} ddl")

# %% [markdown]
# La moitié des résidus se trouve entre −0,7307 et 0,7656, autour d'une médiane presque nulle (0,0764). Les extrêmes sont moins symétriques : −4,0499 d'un côté, 2,2100 de l'autre. L'écart type des erreurs est estimé à 1,233, et les cinq signaux rendent compte d'environ 30 % de la variabilité de l'IFNg ($R^2 = 0{,}3035$).
#
# ### Le modèle complet avec `vt.lm`
#
# `vt.lm` fait tous ces calculs en une ligne.

# %% tags=["slide"]
full = vt.lm("IFNg ~ IL12 + IL1 + IL6 + IL4 + IL5", immuno)
full

# %% [markdown]
# Vous reconnaissez $\hat\theta$ dans la colonne *Estimation*, puis $\hat\sigma$ et $R^2$ sous le tableau. Voici le reste.
#
# - L'**erreur type** estime l'écart type d'un coefficient, d'un échantillon à l'autre. Ces erreurs types sont les racines carrées de la diagonale de $\hat\sigma^2 (X^\top X)^{-1}$.
# - **t** est l'estimation divisée par son erreur type, et la **p-valeur** celle du test de Student de $\alpha_j = 0$. Parmi les signaux, seuls IL12 et IL4 passent sous 5 %. N'en concluez pas qu'il faut retirer les trois autres : c'est le piège de la leçon 2.
# - Les **étoiles** résument la p-valeur, comme dans R : `***` sous 0,001, `**` sous 0,01, `*` sous 0,05, et un simple point sous 0,1.
# - Le **$R^2$ ajusté** (0,2664) corrige le $R^2$ du nombre de variables (leçon 3).
# - Le **test global** est l'objet de la section suivante.
#
# ### Exercice 1.5 · Se servir du modèle
#
# Dans une nouvelle expérience, on mesure IL12 = 5 000, IL1 = 200, IL6 = 40 000, IL4 = 600 et IL5 = 1 000. Quelle quantité d'IFNg le modèle complet prédit-il ? Utilisez `theta` et un produit matriciel.

# %%
# <solution>
new_row = np.array([1, 5000, 200, 40000, 600, 1000])
prediction = new_row @ theta
# </solution>
vt.exercise("1.5").check(prediction)

# %% [markdown] tags=["solution"]
# La nouvelle expérience s'écrit comme une ligne de $X$ : un 1 pour la constante, puis les signaux dans l'ordre des colonnes. `full.predict` fait le même calcul à partir d'un tableau.

# %% [markdown] tags=["slide"]
# ## 6. Y a-t-il quelque chose à sélectionner ?
#
# Le **test global de Fisher** compare les deux modèles extrêmes.
#
# - $H_0$ : le modèle $M_1$, $Y_i = \beta + E_i$. **Tous** les $\alpha_j$ sont nuls.
# - $H_1$ : le modèle $M_{p+1}$. **Au moins un** $\alpha_j$ n'est pas nul.

# %% [markdown]
# Dans $M_1$, les moindres carrés donnent $\hat\beta = \bar y$, si bien que $SCR(M_1) = SCT$. En passant à $M_6$, la SCR descend donc de 205,23 à 142,94. Mais cinq variables de pur bruit l'auraient fait baisser aussi ! La question est de savoir si elle baisse **plus que par hasard**.

# %% [markdown] tags=["slide"]
# ### La statistique de test
#
# $$T_n = \frac{\big(SCR(M_1) - SCR(M_{p+1})\big)\,/\,p}{SCR(M_{p+1})\,/\,(n-p-1)} \underset{H_0}{\sim} \mathcal{F}(p,\ n-p-1)$$

# %% [markdown] tags=["fragment"]
# Au numérateur, la baisse de SCR **par variable ajoutée** ; au dénominateur, $\hat\sigma^2$.

# %% [markdown] tags=["fragment"]
# Au niveau $\delta$, la **zone de rejet** est $R_\delta = \{T_n > f_{1-\delta}\}$, où $f_{1-\delta}$ est le quantile d'ordre $1-\delta$ de cette loi.

# %% [markdown]
# Sous $H_0$, chaque variable fait baisser la SCR de $\sigma^2$ en moyenne. Le numérateur et le dénominateur estiment alors la même chose, et $T_n$ tourne autour de 1. Plus précisément, la baisse de SCR et $SCR(M_{p+1})$, divisées par $\sigma^2$, sont indépendantes et suivent des lois du $\chi^2$ à $p$ et $n-p-1$ degrés de liberté (théorème de Cochran) : c'est ce qui donne la loi de Fisher. Sous $H_1$, le numérateur tend à être plus grand. On ne rejette donc que pour les **grandes** valeurs.
#
# Dans scipy, `stats.f` crée une loi de Fisher. Sa méthode `ppf` donne un quantile, comme `qf` dans R, et `sf` la probabilité de dépasser une valeur.

# %% tags=["slide"]
f_observed = ((tss - rss) / p) / (rss / (n - p - 1))
law = stats.f(p, n - p - 1)
threshold = law.ppf(0.95)

print(f"Baisse de la SCR : {tss - rss:.3f}")
print(f"Statistique : {f_observed:.4f}")
print(f"Seuil à 5 % : {threshold:.3f}")
print(f"p-valeur : {law.sf(f_observed):.3e}")

# %% [markdown]
# ### La décision
#
# Plaçons le seuil et la statistique observée sous la densité de cette loi.

# %% tags=["slide", "folded"]
grid, tail = np.linspace(0, 9, 400), np.linspace(threshold, 9, 200)
figure, axes = vt.figure(size=(7.5, 3.6), notes=full.notes)
axes.plot(grid, law.pdf(grid), label=f"Loi de Fisher à {p} et {n - p - 1} ddl")
axes.fill_between(tail, law.pdf(tail), color="#d55e00", alpha=0.4, label="Aire : 5 %")
axes.plot([threshold, 9], [0, 0], color="#d55e00", linewidth=4, label="Zone de rejet")
for x, text in [(threshold, f"seuil\n{threshold:.3f}"), (f_observed, f"observé\n{f_observed:.3f}")]:
    axes.annotate(text, (x, 0), (x, 0.25), ha="center", arrowprops={"arrowstyle": "->"})
axes.set(xlabel="$T_n$", ylabel="Densité", title="La loi de $T_n$ si aucun signal ne compte")
axes.legend(frameon=False)
figure

# %% [markdown]
# Si aucun signal ne comptait, $T_n$ ne dépasserait 2,311 que dans 5 % des études. Nous observons 8,192, loin dans la zone de rejet : **on rejette $H_0$**. La p-valeur, $1{,}876 \times 10^{-6}$, est l'aire sous la courbe à droite de la valeur observée. Sous $H_0$, un résultat aussi extrême arriverait environ deux fois sur un million.
#
# ### Le test global avec `vt.anova`
#
# `vt.anova` mène le même test à partir des deux modèles ajustés.

# %% tags=["slide"]
null = vt.lm("IFNg ~ 1", immuno)
vt.anova(null, full)

# %% [markdown]
# Chaque ligne donne les degrés de liberté résiduels et la SCR d'un modèle. La seconde y ajoute la comparaison : 5 coefficients de plus, 62,285 de SCR en moins, puis notre statistique et sa p-valeur. C'est aussi la ligne « Test global » de `vt.lm`.
#
# ### Exercice 1.6 · Compléter un tableau
#
# Voici le début du même tableau pour une autre étude, fictive. Retrouvez $n$ et $p$, puis calculez la statistique du test global.
#
# | Modèle | ddl résiduels | SCR |
# |:--|--:|--:|
# | sans variable | 39 | 180 |
# | complet | 35 | 144 |

# %%
# <solution>
f_study = ((180 - 144) / 4) / (144 / 35)
# </solution>
vt.exercise("1.6").check(f_study)

# %% [markdown] tags=["solution"]
# La première ligne donne $n - 1 = 39$, donc $n = 40$. La seconde donne $n - p - 1 = 35$, donc $p = 4$ : c'est la différence des degrés de liberté. La statistique vaut un peu plus de 2.

# %% [markdown]
# ### Exercice 1.7 · La zone de rejet
#
# Dans cette même étude, au-delà de quelle valeur rejette-t-on $H_0$ au niveau $\delta = 1\ \%$ ? Donnez ce seuil, puis concluez pour vous-même.

# %%
# <solution>
study_threshold = stats.f(4, 35).ppf(0.99)
# </solution>
vt.exercise("1.7").check(study_threshold)

# %% [markdown] tags=["solution"]
# Le seuil est proche de 4 : la statistique n'est pas dans la zone de rejet, et l'on ne rejette pas $H_0$. Cela ne prouve pas que les quatre variables sont inutiles. Simplement, avec 40 lignes, une baisse de 20 % de la SCR peut encore être due au hasard.

# %% [markdown]
# ### Exercice 1.8 · Programmez le test
#
# Écrivez `global_f(variables, y)`, qui renvoie la statistique $T_n$ en n'utilisant que numpy. `variables` est un tableau numpy à $n$ lignes et $p$ colonnes, **sans** colonne de 1, et `y` le vecteur des réponses. Votre fonction sera essayée sur des données d'autres dimensions : lisez-les avec `n, p = variables.shape`.


# %%
def global_f(variables, y):
    # <solution>
    n, p = variables.shape
    X = np.column_stack([np.ones(n), variables])
    theta = np.linalg.solve(X.T @ X, X.T @ y)
    rss = np.sum((y - X @ theta) ** 2)
    tss = np.sum((y - y.mean()) ** 2)
    return ((tss - rss) / p) / (rss / (n - p - 1))
    # </solution>


vt.exercise("1.8").check(global_f)

# %% [markdown] tags=["solution"]
# Tout est recalculé à partir des arguments, y compris `n` et `p` : sinon, Python irait chercher sans prévenir ceux d'`immuno` dans le notebook. On lit `p` **avant** d'ajouter la colonne de 1.

# %% [markdown] tags=["slide"]
# ### Ce que le test dit, et ne dit pas
#
# **Au moins un** signal est lié à l'IFNg, sous réserve que les hypothèses du modèle tiennent.
#
# Le test ne dit ni **combien**, ni **lesquels**.

# %% [markdown] tags=["fragment"]
# Cinq validations biologiques coûteraient cher. **Quels signaux contribuent réellement à expliquer l'IFNg ?**

# %% [markdown]
# Entre $M_1$ et $M_6$, il reste 30 modèles que nous n'avons pas départagés. La leçon 2 essaiera l'idée la plus tentante, ne garder que les variables significatives, et la leçon 7 reviendra sur la vérification des hypothèses.

# %% [markdown] tags=["slide"]
# ## À retenir
#
# - On sélectionne pour **interpréter**, **économiser** et mieux **prédire**.
# - Une variable inutile améliore l'ajustement, mais dégrade en moyenne la prédiction.
# - Bien prédire ne prouve aucune cause.
# - $p$ variables donnent $2^p$ modèles : il faut un **critère** et une **procédure**.
# - Le test global détecte qu'une variable au moins compte, sans dire laquelle.

# %% [markdown]
# ## L'équivalent en R
#
# ```r
# immuno <- read.csv("datasets/immuno.csv")  # données reconstruites
#
# complet <- lm(IFNg ~ IL12 + IL1 + IL6 + IL4 + IL5, data = immuno)
# summary(complet)                     # résidus, coefficients, sigma, R², test global
#
# X <- model.matrix(complet)           # avec sa colonne de 1
# solve(t(X) %*% X, t(X) %*% immuno$IFNg)
#
# m1 <- lm(IFNg ~ 1, data = immuno)
# anova(m1, complet)
# qf(0.95, 5, 94)                      # seuil de la zone de rejet
# pf(8.1917, 5, 94, lower.tail = FALSE)
# ```
#
# R appelle `RSS` la SCR, `Res.Df` les degrés de liberté résiduels, et `Residual standard error` l'écart type résiduel $\hat\sigma$.
#
# ## Quiz

# %%
vt.quiz("1")
