(require '[clojure.string :as string])

(defprotocol Shape (area [this]))
(defrecord Square [side] Shape (area [_] (* side side)))
(defmulti describe class)
(defmethod describe Long [n] (str "long " n))
(defmethod describe :default [x] (pr-str x))

(def fibonacci (lazy-cat [0N 1N] (map + fibonacci (rest fibonacci))))

(println (nth fibonacci 200) (reduce + (map (comp area ->Square) (range 2000))))
(println (map describe [1 :key {:a [1/3]}]))
(println (->> (range 3000) (map #(string/reverse (str (mod (* % %) 97)))) frequencies (sort-by (juxt (comp - val) key)) (take 4)))
(let [account (ref 0)]
  (run! deref (doall (repeatedly 4 #(future (dotimes [_ 100] (dosync (alter account inc)))))))
  (println @account))
(println (try (/ 1 0) (catch ArithmeticException e (.getMessage e))))
(shutdown-agents)
