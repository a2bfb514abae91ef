// The parts of the search engine that need no operator.
#include <gtest/gtest.h>

#include <set>

#include "corpus.h"
#include "counters.h"
#include "invoke.h"
#include "mutator.h"
#include "repair.h"
#include "worker.h"

extern "C" const char* opcovHostLastGap() { return nullptr; }

namespace opcov::search {
namespace {

using Lengths = std::vector<int64_t>;

Lengths Of(const Shape& shape) { return {shape.begin(), shape.end()}; }

// reduce(self, dims, keep, out), as a call and as the space around it.
enum Place { kSelf, kDims, kKeep, kOut };

Candidate Reduction() {
  return FromJson<Candidate>(R"({"arguments": [
      {"parameter": 0, "kind": "tensor", "shape": [5, 7, 9]},
      {"parameter": 1, "kind": "integers", "shape": [1]},
      {"parameter": 2, "kind": "flag"},
      {"parameter": 3, "kind": "tensor", "shape": [5, 9]}]})");
}

const Space kSpace = FromJson<Space>(R"({
    "max_rank": 5, "max_elements": 1e9, "run_elements": 4096, "constants": [1, 32, 1000],
    "formats": [2, 0], "tensor_types": [0, 1, 3], "scalar_types": [0, 1, 3],
    "numbers": [{}], "texts": [[]],
    "apis": [[{}, {"axis": true, "lowest": -99, "highest": 99}, {}, {"output": true}]]})");

TEST(List, KeepsItsOrderAndItsCapacity) {
  List<int, 3> list{1, 3};
  list.Insert(1, 2);
  list.Append(4);
  EXPECT_EQ(list, (List<int, 3>{1, 2, 3}));
  list.Erase(0);
  EXPECT_EQ(list, (List<int, 3>{2, 3}));
}

TEST(Json, ACandidateComesBackAsItWas) {
  Candidate candidate = Reduction();
  candidate.launch = false;
  Argument& self = candidate.arguments[kSelf];
  self.format = 0;
  self.number.whole = std::numeric_limits<int64_t>::min();
  self.strides = {1, 5, 35};
  const Candidate back = FromJson<Candidate>(ToJson(candidate));
  EXPECT_FALSE(back.launch);
  EXPECT_EQ(back.arguments[kSelf].format, 0);
  EXPECT_EQ(back.arguments[kSelf].number.whole, self.number.whole);
  EXPECT_EQ(Of(back.arguments[kSelf].strides), Of(self.strides));
  EXPECT_EQ(back.arguments[kDims].kind, kIntegers);
}

TEST(Json, AnArgumentLeavesOutItsDefaults) {
  EXPECT_EQ(ToJson(Reduction().arguments[kKeep]), R"({"parameter":2,"kind":"flag"})");
}

TEST(Json, TextStaysText) {
  EXPECT_EQ(ToJson("a \"b\" \\ \n\xff"), R"("a \"b\" \\   ")");
  EXPECT_EQ(FromJson<std::string>(R"("算子/\"a\"\\")"), "算子/\"a\"\\");
}

TEST(JsonDeathTest, WhatTheOtherSideGotWrongIsNamed) {
  EXPECT_DEATH(FromJson<Candidate>(R"({"lunch": true})"), "unknown key lunch");
  EXPECT_DEATH(FromJson<Argument>(R"({"kind": "matrix"})"), "unknown name matrix");
  EXPECT_DEATH(FromJson<Argument>(R"({"copies": 4294967296})"), "range");
  EXPECT_DEATH(FromJson<Argument>(R"({"shape": [1)"), "expected ]");
  EXPECT_DEATH((FromJson<List<int, 1>>("[1, 2]")), "too many items");
}

TEST(Goals, AreWrittenAsBitsFromTheLowest) { EXPECT_EQ(Digits({1, 0, 0, 0, 0, 1}), "21"); }

TEST(Narrow, RoundsToEvenAndOverflowsToInfinity) {
  EXPECT_EQ(Narrow(1, 10), 0x3C00);
  EXPECT_EQ(Narrow(2049, 10), 0x6800);
  EXPECT_EQ(Narrow(65504, 10), 0x7BFF);
  EXPECT_EQ(Narrow(-65520, 10), 0xFC00);
  EXPECT_EQ(Narrow(std::ldexp(1, -24), 10), 0x0001);
  EXPECT_EQ(Narrow(1, 7), 0x3F80);
}

TEST(Cost, RanksOrdinaryCallsBeforeNullsAndNullsBeforeExtremes) {
  Candidate large = Reduction(), null = Reduction(), extreme = Reduction();
  large.arguments[kSelf].shape = {1000, 1000, 1000};
  null.arguments[kDims].null = true;
  extreme.arguments[kDims].shape = {int64_t{1} << 31};
  EXPECT_EQ(Measure(kSpace, large).oddity, kOrdinary);
  EXPECT_EQ(Measure(kSpace, null).oddity, kNull);
  EXPECT_EQ(Measure(kSpace, extreme).oddity, kExtreme);
  EXPECT_LT(Measure(kSpace, Reduction()).cost, Measure(kSpace, large).cost);
  EXPECT_LT(Measure(kSpace, large).cost, Measure(kSpace, null).cost);
  EXPECT_LT(Measure(kSpace, null).cost, Measure(kSpace, extreme).cost);
}

TEST(Cost, AHugeProductAndAnInfiniteFloat16AreExtreme) {
  const auto oddity = [](const std::string& arguments) {
    return Measure(kSpace, FromJson<Candidate>("{\"arguments\": [" + arguments + "]}")).oddity;
  };
  const auto half = [](double real) {
    return R"({"kind": "scalar", "type": 1, "number": {"real": )" + ToJson(Bits(real)) + "}}";
  };
  const std::string billion = R"({"number": {"whole": 1000000000}})";
  EXPECT_EQ(oddity(billion), kOrdinary);
  EXPECT_EQ(oddity(billion + "," + billion), kExtreme);
  EXPECT_EQ(oddity(R"({"kind": "integers", "shape": [1000000000, 1000000000]})"), kExtreme);
  EXPECT_EQ(oddity(R"({"kind": "tensor", "shape": [0, 100000, 100000]})"), kExtreme);
  EXPECT_EQ(oddity(half(65504)), kOrdinary);
  EXPECT_EQ(oddity(half(65520)), kExtreme);
}

TEST(Recipes, DeriveTheUsualShapes) {
  const auto derived = [](Rule rule, const Shape& operand, int variant = 0) {
    Candidate candidate = Reduction();
    candidate.arguments[kDims].shape = operand;
    const Recipe recipe{rule, kSelf, kDims, variant};
    Shape shape;
    return Deriver(kSpace, candidate, recipe).Derive(shape) ? Of(shape) : Lengths{-1};
  };
  EXPECT_EQ(derived(kReduced, {0, -1}), (Lengths{7}));
  EXPECT_EQ(derived(kReduced, {1}, 1), (Lengths{5, 1, 9}));
  EXPECT_EQ(derived(kPermuted, {2, 0, 1}), (Lengths{9, 5, 7}));
  EXPECT_EQ(derived(kTiled, {2, 1, 1, 3}), (Lengths{2, 5, 7, 27}));
  EXPECT_EQ(derived(kPadded, {1, 2}), (Lengths{5, 7, 12}));
  EXPECT_EQ(derived(kPermuted, {3, 0, 1}), (Lengths{-1}));
  EXPECT_EQ(derived(kPadded, {-10, 0}), (Lengths{-1}));
}

TEST(Relations, AnOutputFollowsTheRecipeThatExplainedIt) {
  Candidate candidate = Reduction();
  Random random;
  Relations relations(kSpace, random, candidate);
  relations.Explain();
  candidate.arguments[kSelf].shape = {2, 3, 4};
  candidate.arguments[kDims].shape = {2};
  relations.Follow();
  EXPECT_EQ(Of(candidate.arguments[kOut].shape), (Lengths{2, 3}));
}

TEST(Repair, TakesWhatTheOperatorsMessageAsksFor) {
  const auto outcomes = [](const char* message) {
    std::set<Lengths> shapes;
    Random random;
    for (int attempt = 0; attempt < 50; ++attempt) {
      Candidate candidate = Reduction();
      if (Repair(message).Apply(random, candidate))
        shapes.insert(Of(candidate.arguments[kOut].shape));
    }
    return shapes;
  };
  EXPECT_TRUE(outcomes("out is [5, 9], but must be [5, 1, 9]").count({5, 1, 9}));
  EXPECT_TRUE(outcomes("the last length must be 4, but is 9").count({5, 4}));
  EXPECT_TRUE(outcomes("float16 is not int32").empty());
  EXPECT_TRUE(outcomes(nullptr).empty());
}

TEST(Mutator, MakesEveryMoveAndStaysInsideTheSpace) {
  Random random;
  Candidate kept = Reduction();
  std::set<int> moves;
  int finished = 0;
  for (int round = 0; round < 20'000; ++round) {
    Candidate candidate = round % 20 == 0 ? Reduction() : kept;
    Mutator mutator(kSpace, random, candidate);
    if (round % 7 == 0) mutator.Scramble();
    moves.insert(mutator.Step());
    if (!mutator.Finish()) continue;
    ++finished;
    kept = candidate;
    for (const Argument& tensor : {candidate.arguments[kSelf], candidate.arguments[kOut]}) {
      ASSERT_LE(tensor.shape.size, kSpace.max_rank);
      ASSERT_LE(tensor.Count(), kSpace.max_elements);
      ASSERT_TRUE(tensor.strides.size == 0 || tensor.strides.size == tensor.shape.size);
      ASSERT_TRUE(!candidate.launch || tensor.null || tensor.Count() <= kSpace.run_elements);
    }
  }
  EXPECT_GT(finished, 10'000);
  EXPECT_GE(*moves.begin(), 0);
  EXPECT_LT(*moves.rbegin(), Mutator::kMoves);
  for (int move = Mutator::kChangeTypes; move <= Mutator::kChooseRecipe; ++move) {
    EXPECT_TRUE(moves.count(move)) << move;
  }
}

TEST(Mutator, SimplifyingLeadsToASmallCall) {
  Random random;
  Candidate best = Reduction();
  best.arguments[kSelf].shape = {500, 70, 900};
  for (int round = 0; round < 2000; ++round) {
    Candidate candidate = best;
    Mutator mutator(kSpace, random, candidate);
    mutator.Simplify();
    if (mutator.Finish() && Measure(kSpace, candidate).cost < Measure(kSpace, best).cost) {
      best = candidate;
    }
  }
  EXPECT_LE(best.arguments[kSelf].Count(), 1);
}

TEST(Corpus, KeepsTheSimplestCallOfEachPath) {
  Corpus& corpus = NewShared<Corpus>();
  Candidate candidate = Reduction();
  const auto visit = [&](uint64_t path, int api, double cost) {
    candidate.api = api;
    return corpus.Visit(path, candidate, cost, true);
  };
  EXPECT_TRUE(visit(7, 1, 5));
  EXPECT_TRUE(visit(7 + (uint64_t{1} << 32), 2, 5));  // In the same slot of the table.
  EXPECT_FALSE(visit(7, 3, 4));
  EXPECT_FALSE(visit(7, 4, 6));
  ASSERT_EQ(corpus.size(), 2);
  EXPECT_EQ(corpus[0].api, 3);
  EXPECT_EQ(corpus[1].api, 2);
}

TEST(Corpus, PrefersTheParentThatWasUsedLess) {
  Corpus& corpus = NewShared<Corpus>();
  for (uint64_t path : {1, 2}) corpus.Visit(path, Reduction(), 1, true);
  corpus.Wear(0, 100);
  Random random;
  int fresh = 0;
  for (int draw = 0; draw < 1000; ++draw) fresh += corpus.Parent(random);
  EXPECT_GT(fresh, 850);
}

TEST(Worker, SharedMemoryOutlivesIt) {
  int& shared = NewShared<int>();
  EXPECT_FALSE(Worker::Run([&] { shared = 7; }, Worker::kPatient));
  EXPECT_EQ(shared, 7);
}

TEST(Worker, SaysHowACallEnded) {
  const auto write_to = [](uintptr_t address) {
    return Worker::Run([&] { *reinterpret_cast<volatile int*>(address) = 1; }, Worker::kPatient);
  };
  EXPECT_EQ(write_to(8).value().signal, SIGSEGV);
  EXPECT_TRUE(write_to(8).value().near_null);
  EXPECT_FALSE(write_to(8192).value().near_null);
  EXPECT_EQ(Worker::Run([] { _exit(0); }, Worker::kPatient).value().signal, 0);
  EXPECT_NE(Worker::Run(std::abort, Worker::kPatient).value().site, write_to(8).value().site);
}

TEST(Worker, OnlyACallThatDoesNotReturnIsAHang) {
  const auto calls = [](bool returning) {
    for (int tick = 0; tick < 3 * Worker::kHasty; ++tick) {
      pause();
      if (returning) Worker::Progress();
    }
  };
  EXPECT_FALSE(Worker::Run([&] { calls(true); }, Worker::kHasty));
  EXPECT_EQ(Worker::Run([&] { calls(false); }, Worker::kHasty).value().signal, SIGALRM);
}

TEST(Worker, TellsALoopInTheOperatorFromOneCallThatWaits) {
  static volatile int64_t counter = 0;
  Worker::activity = [] { return counter; };
  const auto looping = [](int step) {
    const auto work = [&] {
      while (true) counter = counter + step;
    };
    return Worker::Run(work, Worker::kHasty).value().looping;
  };
  EXPECT_TRUE(looping(1));
  EXPECT_FALSE(looping(0));
}

}  // namespace
}  // namespace opcov::search
