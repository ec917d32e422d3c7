static float lesser(float a, float b) {
    return a < b ? a : b;
}

static float greater(float a, float b) {
    return a > b ? a : b;
}

static float within(float x, float low, float high) {
    return x < low ? low : x > high ? high : x;
}

static float product(float a, float b) {
    return a * b;
}

static float sum(float a, float b) {
    return a + b;
}

static float probabilistic_or(float a, float b) {
    return a + b * (1 - a);
}

static float lukasiewicz_and(float a, float b) {
    return greater(lesser(a, b) - (1 - greater(a, b)), 0);
}

static float lukasiewicz_or(float a, float b) {
    return lesser(a + b, 1);
}

static float drastic_and(float a, float b) {
    return greater(a, b) >= 1 ? lesser(a, b) : 0;
}

static float drastic_or(float a, float b) {
    return lesser(a, b) <= 0 ? greater(a, b) : 1;
}

static float einstein_and(float a, float b) {
    return a * b / (1 + (1 - a) * (1 - b));
}

static float einstein_or(float a, float b) {
    return lesser((a + b) / (1 + a * b), 1);
}

static float hamacher_and(float a, float b) {
    return a + b > 0 ? a * (b / probabilistic_or(a, b)) : 0;
}

static float hamacher_or(float a, float b) {
    const float either = a * (1 - b) + b * (1 - a);
    return greater(a, b) >= 1 ? 1 : either / (either + (1 - a) * (1 - b));
}

static float nilpotent_and(float a, float b) {
    return lesser(a, b) > 1 - greater(a, b) ? lesser(a, b) : 0;
}

static float nilpotent_or(float a, float b) {
    return lesser(a, b) < 1 - greater(a, b) ? greater(a, b) : 1;
}

static float complement(float degree) {
    return 1 - degree;
}

static float very(float degree) {
    return degree * degree;
}

static float extremely(float degree) {
    return degree * degree * degree;
}

/* Two parabolas from 0 to 1. */
static float ease(float t) {
    return t <= 0.5f ? 2 * t * t : 1 - 2 * (1 - t) * (1 - t);
}

static float seldom(float degree) {
    return degree <= 0.5f ? sqrtf(degree / 2) : 1 - sqrtf((1 - degree) / 2);
}

/* From 0 at a to 1 at b. */
static float rise(float x, float a, float b) {
    return x >= b ? 1 : x <= a ? 0 : (x - a) / (b - a);
}

/* From 1 at a to 0 at b. */
static float fall(float x, float a, float b) {
    return x <= a ? 1 : x >= b ? 0 : (b - x) / (b - a);
}

static float trapezoid(float x, float a, float b, float c, float d) {
    return x < b ? rise(x, a, b) : fall(x, c, d);
}

static float triangle(float x, float a, float b, float c) {
    return trapezoid(x, a, b, b, c);
}

/* Straight lines between points, each a place and a degree. */
static float polyline(float x, const float *points, int count) {
    float degree = points[1];
    for (int i = 2; i < 2 * count; i += 2) {
        if (x > points[i - 2] || (x >= points[i] && points[i + 1] > degree)) {
            degree = points[i - 1] + (points[i + 1] - points[i - 1]) * rise(x, points[i - 2], points[i]);
        }
    }
    return degree;
}

static float cosine(float x, float center, float width) {
    const float root = sinf(1.5707963267948966f * greater(1 - 2 * fabsf(x - center) / width, 0));
    return root * root;
}

static float concave(float x, float inflection, float end) {
    return 1 / (1 + greater((x - end) / (inflection - end), 0));
}

static float ln_gaussian(float x, float center, float width) {
    const float z = (x - center) / width;
    return -z * z / 2;
}

static float ln_two_sided_gaussian(float x, float left, float left_width, float right, float right_width) {
    return ln_gaussian(lesser(x, left), left, left_width) + ln_gaussian(greater(x, right), right, right_width);
}

static float ln_spike(float x, float center, float width) {
    return -10 * fabsf(x - center) / width;
}

static float ln_sigmoid(float x, float center, float slope) {
    const float z = slope * (x - center);
    return lesser(z, 0) - log1pf(expf(-fabsf(z)));
}

static float ln_bell(float x, float center, float width, float slope) {
    return ln_sigmoid(logf(fabsf(x - center) / width), 0, -2 * slope);
}

/* In a form that keeps its digits in both tails. */
static float sigmoid_difference(float x, float a, float s, float b, float t) {
    return fabsf(expf(ln_sigmoid(x, a, s) + ln_sigmoid(x, b, -t)) - expf(ln_sigmoid(x, a, -s) + ln_sigmoid(x, b, t)));
}

static float ln_complement(float ln) {
    return logf(greater(-expm1f(ln), 0));
}

static float ln_probabilistic_or(float a, float b) {
    const float top = greater(a, b);
    return isinf(top) ? top : lesser(top + log1pf(-expf(lesser(a, b) - top) * expm1f(top)), 0);
}

/* The logarithm of the greatest strength of some rules. */
static float strongest(const float *strength, const Index *rules, int count) {
    float top = strength[rules[0]];
    for (int i = 1; i < count; i++) top = greater(top, strength[rules[i]]);
    return top;
}

/* What to take from the logarithms of strengths that are too faint for a float, though not for a double. */
static float lift(float top) {
    return top < FAINT && top > -693 ? top - FAINT : 0;
}

/* The value of a level's code: 0 for the first level, and so on. */
static float level_value(float code, const float *values, int count, float if_missing) {
    float place = 0;
    for (int i = 0; i < count; i++, place++) {
        if (code == place) return values[i];
    }
    return if_missing;
}

/* Adds a rule's value to the sums of weights and of weighted values. */
static void add(float *sums, float weight, float value) {
    sums[0] += weight;
    sums[1] += weight * value;
}

static float weighted_average(const float *sums) {
    return sums[0] > 0 ? sums[1] / sums[0] : NAN;
}

static float weighted_sum(const float *sums) {
    return sums[0] > 0 ? sums[1] : NAN;
}

static float or_else(float answer, float otherwise) {
    return isnan(answer) ? otherwise : answer;
}

/* Turns totals into probabilities. */
static void softmax(float *totals, int count) {
    float top = totals[0];
    float all = 0;
    for (int i = 1; i < count; i++) top = greater(top, totals[i]);
    for (int i = 0; i < count; i++) all += expf(totals[i] - top);
    for (int i = 0; i < count; i++) totals[i] = expf(totals[i] - top) / all;
}

/* An output whose rules conclude fuzzy sets. Between neighbouring cuts, every set is taken as straight. */
typedef struct {
    float (*degree)(int set, float y);
    float (*imply)(float level, float degree);
    float (*join)(float a, float b);
    const float *cuts;
    int cut_count;
    const float *spikes; /* Where a set is above 0 at one point alone */
    int spike_count;
    int clips;  /* Whether imply is the minimum */
    int covers; /* Whether join is the maximum */
    int pools;  /* Whether rules that share a set act as one */
    int steps;  /* Parts of a cell, where joining bends straight sets */
} Output;

/* The sets that rules conclude, each with its strength. */
typedef struct {
    const Output *output;
    int count;
    Index set[MAX_PARTS];
    float level[MAX_PARTS];
} Union;

/* Takes a straight piece from a to b, with the range as 0 to 1. A spike has a == b. */
typedef void (*Visit)(float *sums, float a, float b, float degree_a, float degree_b);

static void begin(Union *all, const Output *output) {
    all->output = output;
    all->count = 0;
}

static void conclude(Union *all, Index set, float strength) {
    if (!(strength > 0)) return;
    for (int i = 0; all->output->pools && i < all->count; i++) {
        if (all->set[i] == set) {
            all->level[i] = all->output->join(all->level[i], strength);
            return;
        }
    }
    all->set[all->count] = set;
    all->level[all->count++] = strength;
}

/* Where a line from `left` at 0 to `right` at 1 crosses zero, if that is between `from` and `to`. */
static float sooner(float from, float to, float left, float right) {
    if ((left < 0) == (right < 0)) return to;
    const float t = left / (left - right);
    return t > from && t < to ? t : to;
}

/* The next place in a cell at which a set is clipped, or passes another. */
static float next_kink(const Union *all, const float *left, const float *right, float from, float to) {
    for (int i = 0; i < all->count; i++) {
        const float a = left[all->set[i]], b = right[all->set[i]], w = all->level[i];
        if (a + b <= 0) continue;
        if (all->output->clips) to = sooner(from, to, a - w, b - w);
        for (int j = 0; all->output->covers && j < all->count; j++) {
            const float c = left[all->set[j]], d = right[all->set[j]], v = all->level[j];
            if (i == j || c + d <= 0) continue;
            if (all->output->clips) to = sooner(from, sooner(from, to, a - c, b - d), a - v, b - v);
            else to = sooner(from, to, w * a - v * c, w * b - v * d);
        }
    }
    return to;
}

static float height(const Union *all, const float *left, const float *right, float t) {
    float joined = 0;
    for (int i = 0; i < all->count; i++) {
        const float degree = left[all->set[i]] + (right[all->set[i]] - left[all->set[i]]) * t;
        joined = all->output->join(joined, all->output->imply(all->level[i], degree));
    }
    return joined;
}

static float place_of(const Output *output, float y) {
    return (y - output->cuts[0]) / greater(output->cuts[output->cut_count - 1] - output->cuts[0], 1e-37f);
}

static float value_at(const Output *output, float place) {
    return output->cuts[0] + place * (output->cuts[output->cut_count - 1] - output->cuts[0]);
}

/* Visits the union from left to right, in straight pieces. Each line is drawn through the two points of
   Gauss's rule, which keep clear of vertical edges and give a curve nearly its true area. */
static void sweep(const Union *all, Visit visit, float *sums) {
    const float inset = 0.21132486540518713f, reach = 0.36602540378443865f;
    const Output *output = all->output;
    float left[MAX_SETS];
    float right[MAX_SETS];
    for (int cell = 1; cell < output->cut_count; cell++) {
        const float low = output->cuts[cell - 1], high = output->cuts[cell];
        const float p = low + inset * (high - low), q = high - inset * (high - low);
        int shown = 0;
        float ceiling = 0;
        for (int i = 0; p < q && i < all->count; i++) {
            const float at_p = output->degree(all->set[i], p), at_q = output->degree(all->set[i], q);
            left[all->set[i]] = within(at_p + (at_p - at_q) * ((p - low) / (q - p)), 0, 1);
            right[all->set[i]] = within(at_q + (at_q - at_p) * ((high - q) / (q - p)), 0, 1);
            if (at_p + at_q <= 0) continue;
            ceiling = output->join(ceiling, output->imply(all->level[i], greater(left[all->set[i]], right[all->set[i]])));
            shown++;
        }
        if (shown == 0) continue;
        const float start = place_of(output, low), width = place_of(output, high) - start;
        const float step = shown > 1 ? 1.0f / output->steps : 1;
        float from = 0;
        while (from < 1) {
            const float to = next_kink(all, left, right, from, lesser(from + step, 1));
            const float a = start + from * width, b = start + to * width;
            const float u = height(all, left, right, from + inset * (to - from));
            const float v = height(all, left, right, to - inset * (to - from));
            if (a < b) visit(sums, a, b, within(u + (u - v) * reach, 0, ceiling), within(v + (v - u) * reach, 0, ceiling));
            from = to;
        }
    }
}

static void sweep_spikes(const Union *all, Visit visit, float *sums) {
    const Output *output = all->output;
    for (int spike = 0; spike < output->spike_count; spike++) {
        const float y = output->spikes[spike];
        float joined = 0;
        for (int i = 0; i < all->count; i++) {
            joined = output->join(joined, output->imply(all->level[i], output->degree(all->set[i], y)));
        }
        visit(sums, place_of(output, y), place_of(output, y), joined, joined);
    }
}

/* Sums the area and its moment. */
static void weigh(float *sums, float a, float b, float u, float v) {
    const float width = a < b ? b - a : 1;
    sums[0] += width * (u + v) / 2;
    sums[1] += width * (u * (2 * a + b) + v * (a + 2 * b)) / 6;
}

/* Spikes count only where nothing has area. */
static float centroid(const Union *all) {
    float sums[2] = {0};
    sweep(all, weigh, sums);
    if (sums[0] <= 0) sweep_spikes(all, weigh, sums);
    return sums[0] > 0 ? value_at(all->output, sums[1] / sums[0]) : NAN;
}

/* Finds where the area, summed in sums[0], reaches sums[1] and sums[2], and leaves that in sums[3] and sums[4]. */
static void halve(float *sums, float a, float b, float u, float v) {
    const float area = (a < b ? b - a : 1) * (u + v) / 2;
    for (int i = 1; i <= 2; i++) {
        if (sums[0] < sums[i] && sums[i] <= sums[0] + area) {
            const float share = (sums[i] - sums[0]) / area, first = u / (u + v);
            sums[i + 2] = a + (b - a) * share / (first + sqrtf(greater(first * first + (1 - 2 * first) * share, 0)));
        }
    }
    sums[0] += area;
}

/* If an empty stretch halves the area, its middle. */
static float bisector(const Union *all) {
    float whole[2] = {0};
    float sums[5] = {0};
    sweep(all, weigh, whole);
    const int has_area = whole[0] > 0;
    if (!has_area) sweep_spikes(all, weigh, whole);
    sums[1] = whole[0] / 2 * (1 - ROUNDING);
    sums[2] = has_area ? whole[0] / 2 * (1 + ROUNDING) : sums[1];
    if (has_area) sweep(all, halve, sums);
    else sweep_spikes(all, halve, sums);
    return whole[0] > 0 ? value_at(all->output, (sums[3] + sums[4]) / 2) : NAN;
}

static void climb(float *top, float a, float b, float u, float v) {
    if (a <= b) top[0] = greater(top[0], greater(u, v));
}

/* Notes what reaches found[0]: its least and greatest place, the length and moment of its plateaus,
   the count, sum and latest place of its peaks, and the end of its first stretch. */
static void collect(float *found, float a, float b, float u, float v) {
    if (greater(u, v) < found[0]) return;
    const float from = u >= found[0] ? a : b, to = v >= found[0] ? b : a;
    if (to < found[1] - 4 * ROUNDING) found[8] = to;
    else if (from <= found[8] + 4 * ROUNDING) found[8] = greater(found[8], to);
    found[1] = lesser(found[1], from);
    found[2] = greater(found[2], to);
    if (to - from > ROUNDING) {
        found[3] += to - from;
        found[4] += (to - from) * (from + to) / 2;
    } else if (found[5] <= 0 || fabsf(from - found[7]) > 4 * ROUNDING) {
        found[5] += 1;
        found[6] += from;
    }
    found[7] = to;
}

/* Of the maxima: the middle of the first stretch (-2), the smallest (-1), the mean (0) or the largest (1). */
static float maxima(const Union *all, int which) {
    float found[9] = {0};
    if (all->count == 0) return NAN;
    sweep(all, climb, found);
    sweep_spikes(all, climb, found);
    found[0] *= 1 - ROUNDING;
    found[1] = 2;
    if (found[0] <= 0) collect(found, 0, 1, 0, 0);
    else sweep(all, collect, found);
    sweep_spikes(all, collect, found);
    const float mean = found[3] > 0 ? found[4] / found[3] : found[6] / found[5];
    return value_at(all->output, which < -1 ? (found[1] + found[8]) / 2 : which < 0 ? found[1] : which > 0 ? found[2] : mean);
}
